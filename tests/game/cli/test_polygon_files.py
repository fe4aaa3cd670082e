import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from solver import PolygonSolution, polygon_faults
from solver.teeth.polygons.files import read_polygons
from solver.work import finish

PAGE = (Path(__file__).parents[3] / "docs" / "cuts.md").read_text(encoding="utf-8")
SAMPLE = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)[0]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_manual_s_commands_make_solve_and_draw(capsys):
    for command, output in re.findall(r"^\$ jagsaw (.*)\n(.*\n)", PAGE, re.MULTILINE):
        assert main(command.split()) == 0
        assert capsys.readouterr().out == output
    result = json.loads(Path("star.json").read_text())
    answer = PolygonSolution(
        *(np.array(result[name]) for name in ("positions", "angles", "groups")), "solved"
    )
    assert not list(polygon_faults(finish(read_polygons(Path("star.txt"))), answer))
    assert len(Image.open("star.png").getcolors(10**6)) > 5
    assert main(["make", "--tiling", "hexagons", "-o", "star.txt"]) == 0  # a file of ours may be replaced


def test_a_file_reads_as_a_spreadsheet_saves_it():
    Path("sample.csv").write_bytes(re.sub(" +", ",", SAMPLE).replace("\n", ",,\r\n").encode("utf-8-sig"))
    assert main(["solve", "sample.csv"]) == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 0 __ 1 0 __", "has 2 sides"),
        ("0 0 __ 1 0 __ 1 1", "not x, y and a side"),
        ("0 0 __ nan 0 __ 1 1 __", "not x, y and a side"),
        ("0 0 __ 1 0 ___ 1 1 __", "same number of teeth"),
        ("0 0 __ 1 1 __ 1 0 __", "clockwise"),
        ("0 0 __ 0 0 __ 1 0 __ 1 1 __", "must differ"),
        ("0 0 __ 4 0 __ 1 1 __ 2 2 __ 2 -1 __ 5 5 __", "must not cross"),
        ("0 0 ^_@20 1 0 __ 1 1 __", "only flat ones"),
    ],
)
def test_a_bad_piece_is_refused_by_its_line(capsys, line, cause):
    Path("bad.txt").write_text(f"{SAMPLE}{line}\n")
    assert main(["solve", "bad.txt"]) == 2
    error = capsys.readouterr().err
    assert f"bad.txt: line {SAMPLE.count(chr(10)) + 1}" in error
    assert cause in error


@pytest.mark.parametrize(
    "command",
    [
        "make --tiling hexagons --edges fiendish -o new.txt",
        "make --tiling irregular --wear 0.02 -o new.txt",
        "solve sample.txt --tolerance 1",
        "play plain --tiling hexagons --fiendish",
    ],
)
def test_what_needs_squares_says_so(capsys, command):
    Path("sample.txt").write_text(SAMPLE)
    assert main(command.split()) == 2
    assert "square" in capsys.readouterr().err
