"""The solver's work in plain sentences. Every number comes from the step that is being told."""

from game.table.autosolve import Tally
from game.table.puzzle import Puzzle
from game.table.steps import Finding, LookUp, Shortlist, Sides, Step, Stuck
from game.words import counted
from solver import Retreat

THINKING = "The solver is searching out of sight, as too many of its guesses failed to show them all."
STARTING = "The solver is sorting the sides."
LITTLE = 0.5  # an index that leaves more than this share of the sides does little


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def has_knobs(sides: Sides) -> bool:
    """Whether the teeth only decide a side's shape, and cannot be seen on it."""
    return sides.cut != "jagged" and sides.colours is None


def sentence(step: Step) -> str:
    if isinstance(step, Retreat):
        return f"The solver takes back {counted(len(step.pieces), 'piece')}, to make another choice."
    if isinstance(step, Stuck):
        counts = [len(look.narrowing.fitting) for look in step.around]
        if not min(counts):
            return f"A dead end: no free side fits {'one side of ' * (len(counts) > 1)}this gap."
        sides = "each side of this gap fits" if counts[1:] else "this side fits"
        return f"A dead end: {sides} something, but no free piece suits the whole gap."
    return reason(step) if isinstance(step, Finding) else STARTING


def reason(finding: Finding, whose: str = "this") -> str:
    """Why a fit was chosen. `whose` names the side that was looked up."""
    look = finding.reason
    if isinstance(look, Shortlist):
        return _photo_reason(look)
    narrowing, fitting = look.narrowing, len(look.narrowing.fitting)
    free = counted(narrowing.free, "free side")
    if look.sides.colours is not None:
        found = f"Of {free}, {fitting:,} {'has' if fitting == 1 else 'have'} the colour of {whose} side"
    else:
        teeth = f"The teeth {'behind' if has_knobs(look.sides) else 'of'} {whose} side"
        own, wanted = signed(narrowing.edge_index), signed(-narrowing.edge_index)
        fit = "one fits" if fitting == 1 else f"{fitting:,} fit"
        found = f"{teeth} add up to {own}, so a mate’s must make {wanted}: {look.compared:,} of {free} "
        found += f"{'does' if look.compared == 1 else 'do'}, and {fit} every tooth"
    if fitting == 1:
        return found + "."
    if finding.settled:
        return found + "; a full search has settled which."
    if finding.options > 1:
        return (
            found + f"; {finding.options} {'untried ones ' * bool(finding.tried)}suit the gap, so it guesses."
        )
    return found + ("; this is the last one left to try." if finding.tried else "; one suits the whole gap.")


def summary(tally: Tally, look: LookUp | Shortlist) -> str:
    """For speeds at which single steps blur."""
    share = f"{1 - tally.compared / max(1, tally.possible):.0%}"
    if isinstance(look, Shortlist):
        found = "These joins were found at import, by shape and colour."
        return found if look.indexed is None else f"{found} The edge index ruled out {share} beforehand."
    if look.sides.colours is not None:
        return "Each step looks up the free sides of one colour, and takes one whose piece suits the gap."
    return f"So far the edge index has ruled out {share} of the free sides before any tooth was compared."


def tour(puzzle: Puzzle, look: LookUp | Shortlist) -> list[str]:
    """A page for each part of the enlarged view, and then one for guesses if there will be any."""
    if isinstance(look, Shortlist):
        return [
            "The solver traced each outline in your photos. Mates lie on each other, as these two do.",
            "Walk along each, and note which way you face. Mates turn alike, so their curves agree.",
            "It narrowed down the choices for every seam at import. You now see its joins again.",
        ]
    guesses = ["Where several pieces suit a gap, it guesses. At a dead end, it goes back to its last guess."]
    if look.sides.colours is not None:
        pages = [
            "Sides fit when their colours are the same. Grey sides go on the border.",
            "The solver looks up the free sides that have the colour it needs.",
            "It keeps those whose pieces also suit the other sides of the gap.",
        ]
    else:
        opening = (
            "Each knob is shaped from hidden teeth" if has_knobs(look.sides) else "A side is a row of teeth"
        )
        pages = [
            f"{opening}: a bump is +1, a cavity −1. Their sum is the side’s edge index.",
            "A mate has a cavity for each bump, so its index is the opposite. Other sides need no look.",
            "The rest are compared a tooth at a time. Each drops out at its first misfit.",
        ]
    return pages + guesses * puzzle.source.fiendish


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("ch") else "s")


def _photo_reason(look: Shortlist) -> str:
    if not look.possible:
        return "The solver matched the built part’s gaps at import."
    among, chose = f"{look.possible:,} {plural(look.noun)}", "shape, colour and neighbours chose this one."
    if look.indexed is None:
        return f"Of {among}, {look.aligned:,} were shortlisted and aligned; {chose}"
    if look.indexed == look.possible:
        return f"The edge index is no help here, as it leaves all {among}; {chose}"
    index = "does little here, leaving" if look.indexed > LITTLE * look.possible else "left"
    return f"The edge index {index} {look.indexed:,} of {among}; {chose}"
