"""What Lead me says, in a puzzler's words."""

from typing import NamedTuple

from game.lead.links import BOX, CERTAIN, Link
from game.lead.route import WORTH_TRYING, Route
from game.lead.sights import Sight, Sights
from game.words import counted

WRONG_BOX = "The box places no piece for certain: it may be another puzzle’s."


class Words(NamedTuple):
    find: str  # over the first pane
    headline: str
    detail: str
    place: str  # over the second


def number(sights: Sights, piece: int) -> str:
    """As in the review, for as long as no photo is added."""
    return f"{sights.route.laid.loose[: piece + 1].sum():,}"


def in_photo(sights: Sights, thing: int) -> str:
    """Nothing, if its photo was removed."""
    if thing not in sights.newest:
        return ""
    return f" in photo {sights.review.shots.index(sights.newest[thing][0]) + 1}"


def of_step(sights: Sights, link: Link, sight: Sight) -> Words:
    laid, group = sights.route.laid, len(sight.moving)
    find = f"Find piece {number(sights, link.piece)}{in_photo(sights, link.piece)}"
    if group > 1:
        find = f"Take this group of {group:,}"
    if link.begins:
        detail = "Lay it on a clear spot, this way up."
        if link.certain:
            return Words(
                find,
                "Begin a new group" if laid.used.any() else "Begin here",
                detail,
                "Its neighbours come next",
            )
        return Words(
            find, "Begin a guess", f"{detail} Another piece may join it.", "Try the next piece on it"
        )
    detail = "Turn it like this. The blue edge joins."
    if sight.joining and not all(map(laid.used.__getitem__, sight.ghosts)):
        detail = f"It joins piece {number(sights, link.onto)}{in_photo(sights, link.onto)}, still loose."
    elif not sight.joining:
        detail = "Turn it like this. Nothing beside it is laid yet."
    ground, goes = int(laid.grounds[link.onto]), "It goes" if link.certain else "It may go"
    place = f"{goes} here in the group"
    if sight.shot:
        place = f"{goes} here on the box" if ground == BOX else f"{goes} here{in_photo(sights, ground)}"
    return Words(
        find,
        "Certain" if link.certain else "A guess" if link.certainty >= WORTH_TRYING else "A long shot",
        detail,
        place,
    )


def of_placed(sights: Sights, piece: int) -> Words:
    find = f"Piece {number(sights, piece)}{in_photo(sights, piece)}"
    return Words(find, "Already placed", "Take it out if it does not belong there.", "You put it here")


def ending(sights: Sights, verb: str) -> tuple[str, str]:
    """The headline, and what is left and why. `verb` is tap or click."""
    route, laid = sights.route, sights.route.laid
    doubt = [WRONG_BOX] * bool(sights.review.box and not _on_box(route))
    if route.lead.finished:
        return "Complete!", " ".join([f"All {route.lead.placed:,} pieces are in place.", *doubt])
    left, holes = route.left, sights.unfilled()
    skipped, groups = (
        int((left & laid.skipped).sum()),
        len({*laid.worlds[laid.placed & ~laid.fixed].tolist()}),
    )
    refused = int(left[[*{link.piece for link in route.lead.refused if not laid.skipped[link.piece]}]].sum())
    unknown, facts = int(left.sum()) - skipped - refused, []
    if skipped:
        facts.append(f"You skipped {counted(skipped, 'piece')}.")
    if refused:
        facts.append(f"{counted(refused, 'piece')} did not fit where Jagsaw thought.")
    if unknown and any(left[[*route.lead.unsolved]]):
        facts.append("The newest pieces have not been compared with the rest yet.")
    elif unknown:
        facts.append(
            f"Jagsaw finds no likely place for {counted(unknown, 'piece')}; {verb} one for its long shots."
        )
        facts += ["A piece that two photos show may have been counted twice."] * sights.retaken
    if holes:
        photos = ", ".join(str(sights.review.shots.index(shot) + 1) for shot in dict.fromkeys(holes))
        facts.append(
            f"None of the pieces shown fits the red {'holes' if holes[1:] else 'hole'} in photo {photos}."
        )
    if groups > 1 or (groups and (laid.placed & laid.fixed).any()):
        facts.append(f"{counted(groups, 'group')} could not be joined to the rest.")
    facts += doubt
    if refused or unknown:
        more = "more pieces" if sights.review.kept_built else "the built part or of more pieces"
        facts.append(f"A photo of {more}{'' if sights.review.box else ', or the box picture,'} may help.")
    if left.any():
        return f"{counted(int(left.sum()), 'piece')} left", " ".join(facts)
    if holes:
        return f"{counted(len(holes), 'hole')} left", " ".join(["Every piece shown is placed.", *facts])
    return "Every piece is placed", " ".join([*facts, "If there are more, take another photo."])


def of_box(route: Route) -> str:
    """What a new box picture gave."""
    if not (found := _on_box(route)):
        return WRONG_BOX
    pieces = route.laid.loose & route.shown
    return f"The box places {pieces[found].sum():,} of {counted(int(pieces.sum()), 'piece')} for certain."


def _on_box(route: Route) -> list[int]:
    """The pieces and built parts that were found on the box for certain."""
    links = route.lead.links
    return [*{*links["piece"][(links["onto"] == BOX) & (links["certainty"] > CERTAIN)].tolist()}]


def of_photos(seen: int, new: int, whole: bool) -> str:
    """What new photos hold. A whole puzzle can gain no piece."""
    if whole or not new:
        return f"Jagsaw recognised {seen - new:,} of {counted(seen, 'piece')}."
    return f"{counted(new, 'new piece')}" + f", and {seen - new:,} seen before" * (seen > new) + "."
