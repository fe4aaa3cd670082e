"""The manual's examples are run as they are printed."""

import doctest
import re
from pathlib import Path

from game.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def test_the_solver_page():
    result = doctest.testfile(str(DOCS / "solver.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 10
    assert not result.failed


def test_the_puzzle_files_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "puzzle-files.md").read_text(encoding="utf-8")
    commands = re.findall(r"^\$ jagsaw (.*)\n(.*\n)", page, re.MULTILINE)
    samples = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert (len(commands), len(samples)) == (3, 2)
    for command, output in commands:
        assert main(command.split()) == 0
        assert capsys.readouterr().out == output
    for sample in samples:
        Path("sample.txt").write_text(sample, encoding="utf-8")
        assert main(["solve", "sample.txt"]) == 0
