"""`jagsaw web`, without a browser."""

import re
import subprocess
import sys
import zipfile
from urllib.request import ProxyHandler, build_opener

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
