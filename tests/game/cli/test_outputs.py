"""What all commands share: which files they may replace, wildcards, and names that a pipe cannot spell."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from game.cli import main
from game.host.own_pictures import SUFFIXES
from tests.game.host.flags import flag

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JAGSAW_DATA", str(tmp_path / "data"))
    for name in ("a.jpg", "b.jpg"):
        flag().save(name)
    Path("notes.json").write_text('{"complete": true, "tasks": []}')
    assert main(["make", "--pieces", "4", "-o", "p.txt"]) == 0


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(command, cause, capsys):
    before = contents()
    capsys.readouterr()
    assert main(command.split()) == 2
    said = capsys.readouterr()
    assert (said.out, said.err.count("\n")) == ("", 1)
    assert cause in said.err
    assert contents() == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("scan --guide a.jpg b.jpg", "--force"),
        ("scan --picture a.jpg b.jpg", "--force"),
        ("scan --json a.jpg b.jpg", "--force"),
        ("scan a.jpg --guide ./a.jpg", "is an input"),
        ("solve p.txt --json notes.json", "--force"),
        ("solve p.txt --picture a.jpg", "--force"),
        ("solve notes.json --json p.txt", "--force"),
        ("make -o notes.json", "--force"),
        ("play fig --screenshot a.jpg", "--force"),
        ("play a.jpg --screenshot a.jpg", "is an input"),
        ("scan a.jpg --picture new.png --guide NEW.png --force", "two outputs"),
        ("scan a.jpg --json new.json --guide no/new.png", "no such folder"),
        ("play fig --screenshot new.doc", ".png"),
        ("make -o .", "is a folder"),
        ("scan a.jpg notes.json", "notes.json is not a"),
    ],
)
def test_a_refusal_comes_before_the_work_and_changes_nothing(command, cause, capsys):
    assert_refused(command, cause, capsys)


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege")
def test_links_are_seen_through(capsys):
    os.link("p.txt", "hard.json")
    for link, target in {"soft.json": "p.txt", "ahead.json": "new.png", "lost.json": "no/x"}.items():
        os.symlink(target, link)
    assert_refused("solve p.txt --json hard.json", "is an input", capsys)
    assert_refused("solve p.txt --json soft.json", "is an input", capsys)
    assert_refused("solve p.txt --json ahead.json --picture new.png", "two outputs", capsys)
    assert_refused("solve p.txt --json lost.json", "no such folder", capsys)
    assert main(["solve", "p.txt", "--json", os.devnull]) == 0


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_command_replaces_its_own_output(suffix):
    for pieces in ("4", "9"):
        before = contents()
        assert main(["make", "--pieces", pieces, "-o", "q.txt"]) == 0
        assert main(["solve", "q.txt", "--json", "out.json", "--picture", f"out{suffix}"]) == 0
        assert len(contents().items() - before.items()) == 3
    if suffix != ".pdf":
        with Image.open(f"out{suffix}") as picture:
            assert picture.convert("RGB").getcolors(2) is None


def test_a_screenshot_replaces_the_last():
    for _ in range(2):
        assert main(["play", "plain", "--pieces", "4", "--screenshot", "shot.png"]) == 0


def test_force_replaces_anything():
    assert main(["solve", "p.txt", "--picture", "a.jpg", "--json", "p.txt", "--force"]) == 0
    assert Path("p.txt").read_text().startswith('{"complete": true')


@pytest.mark.parametrize("name", ["old.png", "old.jpg", "old.webp"])
def test_a_picture_of_the_first_release_is_replaced_unless_an_editor_saved_it(name, capsys):
    old = Image.new("RGB", (160, 120), (30, 33, 38))
    old.paste(flag(), (32, 32))
    exif = Image.Exif()
    exif[0x0131] = "An editor"
    old.save(name, exif=exif)
    assert_refused(f"solve p.txt --picture {name}", "--force", capsys)
    old.save(name)
    assert main(["solve", "p.txt", "--picture", name]) == 0


def test_wildcards_are_expanded_where_the_shell_does_not(monkeypatch, capsys):
    monkeypatch.setattr("game.cli.SHELL_EXPANDS_WILDCARDS", False)
    Path("p.txt").rename("p[1].txt")
    assert main(["solve", "p[1].t*"]) == 0
    assert_refused("scan --guide *.jpg", "a.jpg is not a picture that Jagsaw wrote", capsys)
    assert_refused("scan *.heic", "*.heic", capsys)


def test_a_name_that_the_pipe_cannot_spell_is_no_error():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "game", "make", "-o", "пазл.txt"]
    assert b"pieces 100" in subprocess.run(command, env=environment, capture_output=True, check=True).stdout
