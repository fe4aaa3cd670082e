"""Jigsaw solvers and generators, on numpy and Pillow alone.

The names in `api.py` load at first use: a browser compiles what it imports, and the start screen needs none.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solver.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        return getattr(import_module("solver.api"), name)

    def __dir__() -> list[str]:
        return import_module("solver.api").__all__
