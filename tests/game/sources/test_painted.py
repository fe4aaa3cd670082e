"""Painted pictures as puzzles: their size, their frame, and their codes."""

from importlib import import_module

import numpy as np
import pytest
from PIL import Image

from game.painting import paint
from game.painting.canvas import HEIGHT, Canvas
from game.painting.dice import Dice
from game.painting.framing import frame
from game.sources import painted
from game.sources.recipe import Recipe
from solver.work import Progress, finish


@pytest.mark.parametrize(
    ("style", "least"),
    [("6-scr", 640), ("2035-sjr", 96), ("2000-sjo", 96), ("2000-hjr", 96), ("500-ijr", 96), ("5000-sjr", 64)],
)
def test_a_painting_is_as_large_as_its_count_needs(monkeypatch, style, least):
    def blank(name, seed, width, aspect):
        yield Progress(0)
        return Image.new("1", (min(width, int(width / 1.5 * aspect + 1)), round(width / 1.5)))

    monkeypatch.setattr(painted, "painting", blank)
    art = finish(painted.painted_puzzle(Recipe.from_code(f"reef-{style}t-1"), 2048)).art
    assert least <= art.unit < 1.1 * least


@pytest.mark.parametrize("name", ["harbour", "balloons"])
def test_a_narrow_picture_is_the_middle_of_the_whole(name):
    whole, square = (np.asarray(paint(name, 1, 300, aspect), float) for aspect in (1.5, 1))
    assert np.abs(square - whole[:, 50:250]).mean() < 0.5


@pytest.mark.parametrize("name", ["farm", "jungle", "traffic"])
@pytest.mark.parametrize(("seed", "aspect"), [(0, 1), (1, 1), (2, 1.25), (3, 4 / 3)])
def test_a_childs_frame_cuts_no_subject_and_keeps_plenty(name, seed, aspect):
    canvas = Canvas()
    list(import_module(f"game.painting.families.{name}").compose(canvas, Dice(seed)))
    subjects = [canvas.batches[part] for part in canvas.subjects]
    left = frame(canvas, HEIGHT * aspect)
    kept = set(map(id, canvas.batches))
    shown = [np.concatenate([b.points.real for b in each]) for each in subjects if id(each[-1]) in kept]
    assert 6 <= len(shown) < len(subjects)
    for x in shown:
        x = x.clip(0, 1500)
        assert np.ptp(x.clip(left, left + HEIGHT * aspect)) > 0.9 * np.ptp(x)
