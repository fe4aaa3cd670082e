"""`jagsaw web`: build the game as a static site with pygbag, and serve it."""

import argparse
import functools
import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from game.assets import ASSETS, BOLD_FONT, ICON, REGULAR_FONT, WEB
from game.cli import web_page, web_runtime
from solver.work import InputError

ARCHIVE = "jagsaw.apk"  # pygbag's name for a zip of the code and the small assets
ON_DEMAND = ("gallery", "samples", "thumbnails")  # folders whose pictures the page fetches as it needs them


def run(options: argparse.Namespace) -> int:
    site = options.out or Path("build/web")
    build_site(site, options.force, options.runtime, options.address or "")
    print(f"Built the site in {site}", flush=True)
    if options.serve:
        with site_server(site, options.port) as server:
            print(f"Play at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
            server.serve_forever()
    return 0


def build_site(site: Path, force: bool = False, runtime: Path | None = None, address: str = "") -> None:
    """Write the site to a folder that is new, empty, or holds an earlier build; with `force`, to any."""
    if importlib.util.find_spec("pygbag") is None:
        raise InputError("building the site needs pygbag: pip install pygbag==0.9.3")
    if site.exists() and any(site.iterdir()) and not (force or _is_built(site)):
        raise InputError(f"{site} holds other files: choose a new or empty folder, or add --force")
    if address and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", address):
        raise InputError(
            f"--address takes a whole address, such as https://example.org/jagsaw/, not {address}"
        )
    with tempfile.TemporaryDirectory() as scratch:
        stage, built = Path(scratch, "jagsaw"), Path(scratch, "site")  # a copy, as pygbag may rewrite it
        if runtime:
            web_runtime.copy(runtime, built)
        _stage(stage)
        pack(stage, WEB / "index.tmpl", built)
        web_page.complete(built, built / ARCHIVE, address and address.rstrip("/") + "/")
        # Dated now, or a browser's cache could take a changed file for the one that it has.
        shutil.copytree(built, site, copy_function=shutil.copyfile, dirs_exist_ok=True)


def pack(stage: Path, template: Path, site: Path) -> None:
    """Have pygbag turn a folder with a main.py into a site."""
    options = ["--build", "--no_opt", "--template", str(template), "--icon", str(ICON)]
    packing = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "pygbag", *options, stage], cwd=stage.parent, capture_output=True
    )
    built = stage / "build/web"
    if packing.returncode or not (built / "index.html").exists():
        last_words = (packing.stdout + packing.stderr).decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"pygbag failed: {last_words}")
    shutil.copytree(built, site, ignore=shutil.ignore_patterns("*.tar.gz"), dirs_exist_ok=True)


def site_server(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """A server for this machine alone."""
    return ThreadingHTTPServer(("127.0.0.1", port), functools.partial(SiteHandler, directory=str(folder)))


def _is_built(site: Path) -> bool:
    page = site / "index.html"
    return (site / ARCHIVE).exists() and (not page.exists() or b'archive: "jagsaw"' in page.read_bytes())


def _stage(stage: Path) -> None:
    """Lay out what pygbag packs into the archive, and in `static` what it puts beside the page."""
    skip = shutil.ignore_patterns("__pycache__", "cli", "web", "licences", "make.py", "CREDITS.md")
    for folder in ("assets", "game", "solver"):
        shutil.copytree(ASSETS.parent / folder, stage / folder, ignore=skip)
    shutil.copy2(WEB / "main.py", stage)  # pygbag insists on one
    shutil.copytree(WEB / "page", stage / "static/page")
    for font in (REGULAR_FONT, BOLD_FONT):
        shutil.copy(font, stage / "static/page")
    shutil.copy(WEB / "manifest.json", stage / "static")
    shutil.copyfile(ASSETS / "CREDITS.md", stage / "static/CREDITS.md")
    shutil.copytree(ASSETS / "licences", stage / "static/licences")
    for folder in ON_DEMAND:
        (stage / "static" / folder).mkdir()
        for picture in (stage / "assets" / folder).glob("*.jpg"):
            picture.rename(stage / "static" / folder / picture.name)


class SiteHandler(SimpleHTTPRequestHandler):
    extensions_map = {".js": "text/javascript"}  # noqa: RUF012 (Windows may call it plain text)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a reload shows a new build
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet."""
