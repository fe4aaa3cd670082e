"""The packages load what they offer at first use."""

import subprocess
import sys
from pathlib import Path

import pytest

import solver


def run(source):
    command = [sys.executable, "-c", f"import sys\n{source}"]
    return subprocess.check_output(command, cwd=Path(solver.__file__).parents[1], text=True).split()[-1]


def test_the_start_screen_loads_no_solver():
    source = "import game.ui.app, game.ui.start"
    assert run(f"{source}\nprint({{'solver.teeth.solve', 'solver.photo'}} & {{*sys.modules}})") == "set()"


@pytest.mark.parametrize("name", ["solver.work.finish", "solver.photo.segment.extract_pieces"])
def test_a_package_still_brings_its_modules(name):
    assert run(f"import {name.rsplit('.', 2)[0]}\nprint(callable({name}))") == "True"


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(solver, "nothing")
    assert "solve" in dir(solver)
