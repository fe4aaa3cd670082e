from solver.photo.model import Piece


def lift(photos, photo, outline):
    """A piece of a rendered scene, without the search for it."""
    low, high = (outline.min(axis=0).astype(int) - 3).tolist(), (outline.max(axis=0).astype(int) + 3).tolist()
    return Piece(photo, outline, photos[photo].crop((*low, *high)), tuple(low), 1.0)
