"""Jigsaw solvers and generators, on numpy and Pillow alone."""

from typing import TYPE_CHECKING

from solver.lazy import lazy_api

if TYPE_CHECKING:
    from solver.api import *  # noqa: F403
else:
    __getattr__, __dir__ = lazy_api(__name__)
