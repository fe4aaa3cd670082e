"""From photos of loose pieces to an assembled puzzle."""

from typing import TYPE_CHECKING

from solver.lazy import lazy_api

if TYPE_CHECKING:
    from solver.photo.api import *  # noqa: F403
else:
    __getattr__, __dir__ = lazy_api(__name__)
