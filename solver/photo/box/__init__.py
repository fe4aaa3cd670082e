"""Where on the box picture each piece goes."""

from solver.photo.box.joining import using_box
from solver.photo.box.picture import BoxPicture

__all__ = ["BoxPicture", "using_box"]
