"""What the review says of its photos."""

from game.sources.review import ADVICE, Review, Shot
from game.words import counted

DRAWING = "Draw round the place to look, or across two pieces that were found as one."
BOX = "The box picture shows where pieces go. It may be the artwork, or a photo of the lid."
LEAD = "Lead me guides you through the real puzzle, piece by piece."
ADD_PIECES = "Now add a photo of the loose pieces."


def title(review: Review) -> str:
    if not review.count and (parts := review.kept_built):
        return f"{counted(len(parts), 'built part')} found"
    return f"{counted(review.count, 'piece')} found"


def page(review: Review, shot: Shot) -> str:
    if shot is review.box:
        return "The box picture"
    return f"Photo {review.shots.index(shot) + 1} of {len(review.shots)}"


def advice(review: Review, shot: Shot, verb: str) -> str:
    """`verb` is Tap or Click."""
    if shot is review.box:
        return f"{BOX} {LEAD if review.count else ADD_PIECES}"
    faults = " ".join(fault.value for fault in shot.faults)
    if not (shot.pieces or shot.built):
        maybe_box = "If this is the box, use it as the box picture. " * (not review.box)
        return f"{maybe_box}No pieces were found here. {faults or ADVICE} Or draw round them with the pencil."
    words = [f"This photo may not do. {faults}"] * bool(faults and shot.pieces)
    if shot.pieces:
        words.append(f"{verb} a false piece to drop it, or a missed one to add it.")
    if shot.kept_built:
        words.append(f"Already joined: {counted(len(shot.kept_built), 'built part')} (blue).")
        words += [f"{verb} a false one to drop it."] * (not shot.pieces)
    elif shot.built:
        words.append(f"{verb} a built part (grey) to bring it back.")
    if not (review.count or shot.pieces):
        words.append(ADD_PIECES)
    if repeats := review.repeats.intersection(shot.pieces):
        words.append(f"Counted in another photo: {counted(len(repeats), 'piece')} (grey).")
    if lost := review.lost(shot):
        words.append(f"Left out: {counted(len(lost), 'piece')} cut by the photo’s edge (red).")
    return " ".join(words + [LEAD] * bool(review.count))
