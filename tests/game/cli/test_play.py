"""`jagsaw play`: what its argument may be, and how it fails."""

import pytest
from PIL import Image

from game.cli import main
from tests.game.host.flags import flag


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JAGSAW_DATA", str(tmp_path / "data"))


def shows(colour):
    with Image.open("shot.png") as shot:
        return sum(count for count, each in shot.getcolors(10**6) if each == colour) > 1000


@pytest.mark.parametrize("source", ["fig", "https://example.org/jagsaw/?puzzle=plain-12-jrt-1"])
def test_a_gallery_name_or_a_link_is_solved_for_a_screenshot(source):
    assert main(["play", source, "--pieces", "6", "--watch", "--screenshot", "shot.png"]) == 0
    with Image.open("shot.png") as shot:
        assert shot.getcolors(100) is None


def test_a_file_comes_before_a_gallery_picture_of_its_name():
    flag((600, 400)).save("fig", "PNG")
    assert main(["play", "fig", "--pieces", "6", "--screenshot", "shot.png"]) == 0
    assert shows((50, 60, 200))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lost.jpg"], "lost.jpg: No such file"),
        (["empty.jpg"], "empty.jpg is empty"),
        (["figs"], "figs is not a file, a share code or one of"),
        (["fig-12-zzz-1"], "is not a puzzle code"),
        (["pear-12-jrt-1"], "no picture called 'pear'"),
        (["fig", "--pieces", "9999999"], "5,000 pieces"),
        (["fig", "--outline", "blob"], "blob"),
        (["fig", "--seed", "-1"], "seed"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, capsys, tmp_path):
    (tmp_path / "empty.jpg").touch()
    assert main(["play", *arguments, "--screenshot", "shot.png"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_ctrl_c_stops_cleanly(monkeypatch, capsys):
    def interrupt(host):
        raise KeyboardInterrupt

    monkeypatch.setattr("game.host.desktop.DesktopHost.events", interrupt)
    assert main([]) == 130
    assert capsys.readouterr().err == "jagsaw: stopped\n"
