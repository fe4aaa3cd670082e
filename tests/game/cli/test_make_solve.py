import json
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from solver.checker import faults
from solver.teeth.files import read_puzzle
from solver.work import finish


@pytest.fixture
def jagsaw(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        status = main(command.split())
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    "options", ["", "--pieces 30 --outline heart", "--teeth 3", "--pieces 20 --edges fiendish"]
)
def test_make_then_solve(jagsaw, tmp_path, options):
    assert jagsaw(f"make {options} --seed 1 -o p.txt")[0] == 0
    status, said = jagsaw("solve p.txt --json out.json")
    assert (status, said[:7]) == (0, "Solved:")
    result = json.loads((tmp_path / "out.json").read_text())
    assert result["complete"] is True
    answer = SimpleNamespace(**{name: np.array(value) for name, value in result.items()})
    assert not list(faults(finish(read_puzzle(tmp_path / "p.txt")), answer))


def test_the_printed_seed_makes_the_same_file_again(jagsaw, tmp_path):
    seed = jagsaw("make -o a.txt")[1].split()[-1]
    jagsaw(f"make --seed {seed} -o b.txt")
    assert (tmp_path / "a.txt").read_bytes() == (tmp_path / "b.txt").read_bytes()


@pytest.mark.parametrize("side", [3, 340])
def test_the_picture_alternates_two_colours(jagsaw, side):
    jagsaw(f"make --pieces {side * side} -o p.txt")
    jagsaw("solve p.txt --picture out.png")
    with Image.open("out.png") as picture:
        cell = picture.width / (side + 2)
        middles = [picture.getpixel((int(cell * x), int(cell * 1.5))) for x in (0.5, 1.5, 2.5, 3.5)]
    assert len(set(middles)) == 3
    assert middles[1] == middles[3]


def test_an_edge_matching_file(jagsaw, tmp_path):
    (tmp_path / "e.txt").write_text("2 2\n0 0 1 2\n0 0 2 3\n0 0 3 4\n0 0 4 1\n")
    assert jagsaw("solve e.txt --unique --picture e.png") == (
        0,
        "Solved: 4 pieces, 2 across and 2 down. The solution is unique.\n",
    )
    with Image.open("e.png") as picture:
        common = [colour for count, colour in picture.getcolors(10_000) if count > 2000]
    assert len(common) == 6  # the table, the border and four colours


def test_a_partial_result_is_stated_and_written(jagsaw, tmp_path):
    jagsaw("make --pieces 25 --seed 1 -o p.txt")
    path = tmp_path / "p.txt"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert jagsaw("solve p.txt --json out.json") == (
        1,
        "These pieces cannot make one whole puzzle. Groups: 24. Loose: 0 pieces.\n"
        "If teeth are worn or misread, try --tolerance 2.\n",
    )
    assert json.loads((tmp_path / "out.json").read_text())["complete"] is False
    jagsaw("make --pieces 400 --teeth 3 --seed 1 -o p.txt")
    assert jagsaw("solve p.txt --seconds 0.05")[1].startswith("Not solved within 0.05 s")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve absent.txt", "absent.txt"),
        ("solve p.txt --json p.txt", "overwrite"),
        ("solve p.txt --json no/out.json", "no such folder"),
        ("solve p.txt --picture out.doc", ".png"),
        ("solve p.txt --seconds nan", "time limit"),
        ("make --pieces 0 -o p.txt", "from 1 to"),
        ("make --outline blob -o p.txt", "rectangle"),
        ("make --teeth 2 --edges distinct -o p.txt", "at least 6 teeth"),
        ("make --teeth 2 --edges fiendish -o p.txt", "--teeth"),
    ],
)
def test_a_refusal_is_one_line_and_keeps_the_puzzle(jagsaw, tmp_path, command, cause):
    jagsaw("make --pieces 4 -o p.txt")
    before = (tmp_path / "p.txt").read_bytes()
    status, said = jagsaw(command)
    assert (status, said.count("\n")) == (2, 1)
    assert cause in said
    assert (tmp_path / "p.txt").read_bytes() == before


def test_a_worn_file_needs_the_tolerance_that_make_states(jagsaw, tmp_path):
    said = jagsaw("make --pieces 60 --wear 0.04 --hide 0.05 --seed 1 -o p.txt")[1]
    needed = int(said.split()[-1])
    assert "try --tolerance" in jagsaw(f"solve p.txt --tolerance {needed - 1}")[1]
    status, said = jagsaw(f"solve p.txt --tolerance {needed} --json out.json --picture out.png")
    result = json.loads((tmp_path / "out.json").read_text())
    assert status == 0
    assert f"Seams that differ: {len(result['misfits'])}." in said
    assert f"  {needed} between piece " in said
    arrays = {name: np.array(result[name]) for name in ("cells", "turns", "groups", "misfits")}
    pieces = finish(read_puzzle(tmp_path / "p.txt"))
    assert not list(faults(pieces, SimpleNamespace(**arrays, verdict="solved"), needed))


@pytest.mark.parametrize("piece", ["0 0 1 1\n", "__ __ ^v ^v\n"])
def test_solutions_are_listed_up_to_a_limit(jagsaw, tmp_path, piece):
    (tmp_path / "p.txt").write_text(4 * piece)
    assert "Solutions listed: 5. There may be more." in jagsaw("solve p.txt --list 5")[1]
    assert "Solutions listed: 6. There are no others." in jagsaw("solve p.txt --list 6 --json out.json")[1]
    result = json.loads((tmp_path / "out.json").read_text())
    assert (result["exhaustive"], result["unique"], len(result["solutions"])) == (True, False, 6)
    assert jagsaw("solve p.txt --list 0")[0] == jagsaw("solve p.txt --tolerance 3")[0] == 2
