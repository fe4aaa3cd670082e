"""Searching photos in other processes, and in a copy small enough for memory."""

import multiprocessing
import os
import time
from contextlib import closing

import numpy as np
import pytest

from game.cli.searching import search_file
from game.host import pictures
from game.host.workers import in_parallel
from solver.geometry import centroid
from solver.work import InputError, Progress, finish
from tests.game.host.jobs import answer
from tests.solver.photo.test_segment import rendered


@pytest.fixture(autouse=True)
def _two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


def test_other_processes_find_the_very_same_pieces_and_faults_in_files(tmp_path):
    rendered().photos[0].save(tmp_path / "a.png")
    jobs = list(enumerate(tmp_path / name for name in ("a.png", "gone.png", "a.png", "a.png")))
    with closing(in_parallel(search_file, jobs, None, "")) as searches:
        theirs = finish(next(searches))[0].pieces
        with pytest.raises(InputError, match=r"gone\.png"):
            finish(next(searches))
        assert [finish(search)[0].pieces[0].photo for search in searches] == [2, 3]
    ours = finish(search_file(jobs[0]))[0].pieces
    assert np.array_equal([piece.outline for piece in ours], [piece.outline for piece in theirs])
    assert [piece.crop for piece in ours] == [piece.crop for piece in theirs]


def test_closing_stops_the_workers():
    with closing(in_parallel(answer, ["never"] * 4, None, "Busy")) as works:
        assert Progress(0.5, "Busy", True) in next(works)
    deadline = time.monotonic() + 30
    while multiprocessing.active_children():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_jobs_of_a_killed_worker_are_done_here():
    works = in_parallel(answer, ["die"] * 4, lambda _: answer("here"), "")
    assert [finish(work) for work in works] == ["here"] * 4


def test_a_huge_photo_is_searched_in_a_copy_but_measured_in_its_own_pixels(tmp_path, monkeypatch):
    photo = rendered().photos[0]
    photo.resize((4 * photo.width, 4 * photo.height)).save(tmp_path / "a.jpg")
    monkeypatch.setattr(pictures, "PHOTO_PIXELS", photo.width * photo.height + 1)
    found, size = finish(search_file((0, tmp_path / "a.jpg")))
    assert size == (4 * photo.width, 4 * photo.height)
    assert len(found.pieces) == 6
    for piece in found.pieces:
        truth = rendered().laid[rendered().identify(0, piece.outline / 4)].outline
        assert centroid(piece.outline) == pytest.approx(4 * centroid(truth), abs=6)
        assert piece.scale == 0.25
        assert ((piece.outline - piece.origin) * piece.scale < piece.picture.size).all()
