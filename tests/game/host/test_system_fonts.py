"""Words in scripts that the game's font lacks, on the desktop."""

import numpy as np
import pygame
import pytest

from game.host.fonts import is_own
from game.host.system_fonts import draw_line, font_for, runs_from_the_left
from game.table.game import one_line


@pytest.fixture(autouse=True)
def fonts():
    pygame.font.init()


def drawn(text):
    if not all(is_own(letter) or font_for(letter) for letter in text):
        pytest.skip("the system has no font for this script")
    return pygame.surfarray.array_alpha(draw_line(text, 20, False, (255, 255, 255)))


@pytest.mark.parametrize("pair", ["日月", "من", "कम", "กม", "😀🐱"])
def test_letters_are_not_all_one_box(pair):
    first, second = map(drawn, pair)
    assert not any(map(is_own, pair))
    assert not np.array_equal(first, second)
    assert first.shape[0] < 40


def test_arabic_letters_join():
    assert len(drawn("سسس")) < 0.9 * 3 * len(drawn("س"))


@pytest.mark.parametrize(
    ("text", "seen"),
    [("a של ום b", "a |ום| |של| b"), ("של 12.5 (2).jpg", ") |2| (|12.5| |של|.jpg"), ("12 של", "12 |של")],
)
def test_a_leftward_stretch_is_ordered_with_its_numbers_and_brackets(text, seen):
    runs = [letters.strip() for _, letters in runs_from_the_left(text)]
    assert runs == [part.strip() for part in seen.split("|")]


def test_a_title_keeps_what_other_scripts_are_spelt_with():
    assert one_line("می\u200cخ 👩\u200d🚀\u3000日\u202e\0") == "می\u200cخ 👩\u200d🚀 日"
