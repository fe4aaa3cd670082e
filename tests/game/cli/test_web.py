"""`jagsaw web`, without a browser."""

import json
import re
import subprocess
import sys
import zipfile
from urllib.request import ProxyHandler, build_opener

import pytest

from game.cli import main


def test_the_site_is_built_and_served_with_large_pictures_outside_the_archive(tmp_path):
    command = [sys.executable, "-m", "game", "web", "--out", tmp_path / "my site", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            [address] = re.findall(
                r"http://127\.0\.0\.1:\d+/", server.stdout.readline() + server.stdout.readline()
            )
            fetch = build_opener(ProxyHandler({})).open
            assert b"cookiecutter" not in fetch(address).read()
            assert fetch(f"{address}gallery/fig.jpg").read(2) == b"\xff\xd8"
            assert fetch(f"{address}thumbnails/fig.jpg").read(2) == b"\xff\xd8"
            assert b"Apache" in fetch(f"{address}licences/Apache-2.0.txt").read()
            assert "javascript" in fetch(f"{address}page/bridge.js").headers["Content-Type"]
        finally:
            server.terminate()
    names = zipfile.ZipFile(tmp_path / "my site/jagsaw.apk").namelist()
    assert {"assets/main.py", "assets/game/ui/app.py", "assets/assets/clipart/noto.bin"} <= set(names)
    assert not any(name.endswith("fig.jpg") for name in names)


def test_a_folder_of_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("my home page")
    assert main(["web", "--out", str(tmp_path)]) == 2
    assert "holds other files" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "my home page"


@pytest.fixture
def runtime(tmp_path):
    """Laid out as pygbag's host is, with a wheel that the game does not need."""
    wheels = {name: f"cp312/{name}-1-<abi>-<abi>-<api>.whl" for name in ("numpy", "PIL", "pygame", "pymunk")}
    files = {f"cp312/{name}-1-cp312-cp312-wasm32_bi_emscripten.whl": name for name in wheels}
    loader = ("pythons.js", "cpythonrc.py", "cpython312/main.js", "cpython312/main.wasm")
    files |= {f"0.9.3/{name}": name for name in loader} | {"index-0.9.3-cp312.json": json.dumps(wheels)}
    for name, text in files.items():
        (tmp_path / "cdn" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "cdn" / name).write_text(text)
    return tmp_path / "cdn"


def test_a_site_with_its_runtime_names_no_other_host_and_previews_each_picture(tmp_path, runtime):
    site = tmp_path / "site"
    assert (
        main(["web", "--out", str(site), "--runtime", str(runtime), "--address", "https://a.example/j"]) == 0
    )
    assert len(list(site.glob("runtime/cp312/*.whl"))) == 3
    assert (site / "runtime/0.9.3/cpython312/main.wasm").exists()
    for name in ("index.html", "worker.js"):
        assert set(re.findall(r"https?://([^/]+)", (site / name).read_text("utf-8"))) <= {"a.example"}
    assert 'og:image" content="https://a.example/j/thumbnails/fig.jpg"' in (
        site / "share/fig.html"
    ).read_text("utf-8")
    assert not (site / "share/mystery.html").exists()
    assert all(
        (site / icon["src"]).exists() for icon in json.loads((site / "manifest.json").read_bytes())["icons"]
    )


@pytest.mark.parametrize("lost", ["pythons.js", "main.js", "numpy*.whl", "index*.json"])
def test_a_wrong_runtime_is_named_and_nothing_is_built(tmp_path, runtime, lost, capsys):
    [path] = runtime.rglob(lost)
    path.write_text("<html>") if path.suffix == ".json" else path.unlink()
    assert main(["web", "--out", str(tmp_path / "site"), "--runtime", str(runtime)]) == 2
    assert path.name in capsys.readouterr().err
    assert not (tmp_path / "site").exists()
