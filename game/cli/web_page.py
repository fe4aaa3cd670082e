"""What a build writes itself: the page with its gallery, the previews of links, and the service worker."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from string import Template

from PIL import Image

from game.assets import ICON, WEB
from game.cli import web_runtime
from game.sources.gallery import MYSTERY, gallery
from game.ui.icons import ICONS
from game.ui.offers import NEW, Offer, offers

DESCRIPTION = (
    "A jigsaw game with a real solver. Play the gallery, your own pictures, or a photo of loose pieces."
)
FIRST_MODULES = ("runtime", "cover", "offline", "link", "queue")
WORKERS = ("decoder", "shrink", "unpacker")  # scripts that are no modules
SITE_THUMBNAIL = "children"
FULL_ICON, SAFE_ICON = 512, 384  # a launcher may crop an icon to a circle of four fifths of its side


def complete(site: Path, archive: Path, address: str) -> None:
    """Fill in the page that pygbag has written, and add all that depends on the other files."""
    _draw_full_icon(site / "full-icon.png")
    shared = _write_share_pages(site, address) if address else []
    page, copied = site / "index.html", site / web_runtime.FOLDER
    runtime = f"{web_runtime.FOLDER}/" if copied.exists() else web_runtime.HOST
    loader = f"{runtime}{web_runtime.VERSION}/"
    html = Template(page.read_text("utf-8")).safe_substitute(
        preview=_preview("Jagsaw", DESCRIPTION, SITE_THUMBNAIL, address),
        modules="\n".join(f'<link rel="modulepreload" href="{path}">' for path in _modules(site)),
        loader=loader,
        interpreter=runtime + web_runtime.INTERPRETER,
        python=web_runtime.PYTHON,
        main=(WEB / "main.py").read_text("utf-8"),
        logo=_icon("piece"),
        gallery="\n".join(_shelf(heading, offered) for heading, offered in offers().items()),
    )
    page.write_text(html, "utf-8")

    digests = {path.relative_to(site).as_posix(): _digest(path.read_bytes()) for path in _files(site)}
    worker = (WEB / "worker.js").read_text("utf-8")
    version = hashlib.sha256(json.dumps([digests, worker]).encode()).hexdigest()[:16]
    runtime_bytes = sum(path.stat().st_size for path in _files(copied)) or web_runtime.USUAL_BYTES
    for_page = {
        "version": version,
        "loader": loader,
        "index": runtime + web_runtime.INDEX,
        "abi": web_runtime.ABI,
        "api": web_runtime.API,
        "bytes": runtime_bytes + archive.stat().st_size,
        "shared": shared,
    }
    page.write_text(html.replace("$build", json.dumps(for_page)), "utf-8")
    for_worker = {
        "version": version,
        "runtimeHost": None if copied.exists() else runtime,
        "runtimeVersion": web_runtime.VERSION,
        "files": digests | {page.name: version},
    }
    (site / "worker.js").write_text(f"const BUILD = {json.dumps(for_worker)};\n{worker}", "utf-8")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _modules(site: Path) -> list[str]:
    """Those that start the downloads come first."""
    names = [*FIRST_MODULES, *sorted(path.stem for path in (site / "page").glob("*.js"))]
    return [f"page/{name}.js" for name in dict.fromkeys(names) if name not in WORKERS]


def _digest(data: bytes) -> str:
    """As `fetch` takes it for `integrity`."""
    return f"sha256-{base64.b64encode(hashlib.sha256(data).digest()).decode()}"


def _draw_full_icon(path: Path) -> None:
    with Image.open(ICON) as icon:
        full = Image.new("RGBA", (FULL_ICON,) * 2, icon.getpixel((icon.width // 2, icon.height // 16)))
        margin = (FULL_ICON - SAFE_ICON) // 2
        full.alpha_composite(icon.resize((SAFE_ICON,) * 2, Image.Resampling.LANCZOS), (margin, margin))
    full.convert("RGB").quantize().save(path, optimize=True)


def _write_share_pages(site: Path, address: str) -> list[str]:
    """Returns the names of the pictures that have one."""
    template = Template((WEB / "share.tmpl").read_text("utf-8"))
    pictures = [picture for picture in gallery().values() if picture.name != MYSTERY]
    (site / "share").mkdir()
    for picture in pictures:
        preview = _preview(f"{picture.title}: a jigsaw puzzle", picture.credit, picture.name, address)
        (site / f"share/{picture.name}.html").write_text(template.substitute(preview=preview), "utf-8")
    return [picture.name for picture in pictures]


def _preview(title: str, description: str, thumbnail: str, address: str) -> str:
    """Open Graph tags. The picture's address must be absolute."""
    tags = {"site_name": "Jagsaw", "type": "website", "title": title, "description": description}
    if address:
        tags["image"] = f"{address}thumbnails/{thumbnail}.jpg"
    lines = [f'<meta property="og:{name}" content="{escape(text)}">' for name, text in tags.items()]
    lines.append(f'<meta name="description" content="{escape(description)}">')
    return "\n".join([*lines, '<meta name="twitter:card" content="summary_large_image">'])


def _shelf(heading: str, offered: list[Offer]) -> str:
    labels = f'<span class="all">All {len(offered)}</span><span class="fewer">Fewer</span>'
    fold = (
        ""
        if heading == NEW
        else f'<button class="fold" aria-expanded="false">{_icon("down")}{labels}</button>'
    )
    cards = "\n".join(map(_card, offered))
    heading = escape(heading)
    return (
        f'<section data-heading="{heading}"><h2>{heading}</h2>{fold}'
        f'<div class="cards">\n{cards}</div></section>'
    )


def _card(offer: Offer) -> str:
    # Lazy pictures do not hold up the page's load event, for which pygbag waits.
    image = f'<img loading="lazy" src="thumbnails/{offer.thumbnail}.jpg" alt="">'
    return (
        f'<button class="card" value="{escape(offer.name)}">'
        f'<span class="picture">{_icon(offer.icon) if offer.icon else image}</span>'
        f"<b>{escape(offer.title)}</b> <small>{escape(offer.detail)}</small></button>"
    )


def _icon(name: str) -> str:
    path = "".join("M" + " ".join(f"{value:.3g}" for value in stroke) for stroke in ICONS[name])
    return f'<svg viewBox="0 0 24 24" aria-hidden="true"><path d="{path}"/></svg>'
