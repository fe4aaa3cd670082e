"""Keeping a lead abreast of its review, with no more solving than it needs."""

import numpy as np

from game.lead.laid import Laid
from game.lead.lead import Did, Lead, Move
from game.lead.links import BOX, CERTAIN, Link, box_links, links_of, records
from game.lead.retakes import redundant, ties
from game.sources.review import Review, Shot
from solver.photo.model import Built, Piece
from solver.work import Progress, Work, portion, reporting

FEW = 12  # new pieces that the box alone is asked about; more are worth comparing by shape too
SOLVED = 0.95  # of the progress


def newest_views(review: Review, lead: Lead) -> dict[int, tuple[Shot, Piece]]:
    """Each thing that a photo shows, as it was last seen."""
    kept = ((shot, view) for shot in review.shots for view in shot.views if view not in shot.dropped)
    return {lead.owners[view]: (shot, view) for shot, view in kept if view in lead.owners}


def catching_up(review: Review, lead: Lead) -> Work[list[int]]:
    """Take in what the review has gained, and return the pieces that are new.

    Pieces seen again need no solving, and a few new ones are placed by the box alone. The rest stay unsolved.
    """
    new = yield from portion(_recognising(review, lead), 0, 0)
    if lead.box != _box_of(review) or not len(lead.links):
        yield from solving(review, lead)
    elif (box := review.kept_box) and 0 < len(new) <= FEW:
        places = yield from box.take().placing([review.in_photo(lead.things[number]) for number in new])
        lead.links, lead.record = np.concatenate([lead.links, records(box_links(places, new))]), ""
        review.edits += 1
    return new


def warming(review: Review, lead: Lead) -> Work[None]:
    """Ready the box for the next photo, with a few pieces that it is known to place."""
    links = lead.links[(lead.links["onto"] == BOX) & (lead.links["certainty"] > CERTAIN)]
    views = [lead.things[number] for number in links["piece"][np.argsort(-links["certainty"])].tolist()]
    if box := review.kept_box:
        yield from box.warming([review.in_photo(view) for view in views[:FEW] if not isinstance(view, Built)])


def solving(review: Review, lead: Lead) -> Work[None]:
    """Compare the unsolved things with the rest. Until the end nothing changes, so Cancel is safe."""
    yield from portion(review.comparing(), 0, 0)
    laid, shown, rebox = Laid(lead), sorted(newest_views(review, lead)), lead.box != _box_of(review)
    numbers, parts = ([each for each in shown if laid.loose[each] == loose] for loose in (True, False))
    # A new photo of a built part may show the same gaps as an old one, so the old ones keep their links.
    new_parts = [part for part in parts if part in lead.unsolved]
    parts = new_parts or sorted({*parts} - redundant(lead, laid, parts))
    if rebox or lead.unsolved.intersection(numbers):
        things = _sharpest(review, lead) if len(numbers + parts) == len(shown) else lead.things
    else:
        things, numbers = lead.things, [number for number in numbers if not laid.placed[number]]
    if numbers:
        seen = [review.in_photo(things[number]) for number in numbers + parts]
        pieces, built = seen[: len(numbers)], [part for part in seen if isinstance(part, Built)]
        assembly = yield from portion(review.assembling(pieces, built), 0, SOLVED)
        links, gaps = yield from reporting(links_of(pieces, assembly, numbers, parts), Progress(SOLVED))
        old, changed = lead.links, [n for n, view in enumerate(things) if view is not lead.things[n]]
        stale = np.isin(old["piece"], numbers) & np.isin(old["onto"], numbers + parts)
        stale |= (old["onto"] == BOX) & (rebox | np.isin(old["piece"], numbers + parts))
        stale |= np.isin(old["piece"], changed) | np.isin(old["onto"], changed)
        lead.things, lead.links, lead.record = things, np.concatenate([old[~stale], links]), ""
        lead.links = np.concatenate([lead.links, records(ties(lead, new_parts))])
        lead.whole = len(numbers) if assembly.complete else lead.whole
        lead.gaps = np.concatenate([lead.gaps[~np.isin(lead.gaps["part"], parts)], gaps])
    if rebox:
        _leave_old_box(lead)
    lead.box, lead.unsolved = _box_of(review), lead.unsolved - {*shown}
    review.edits += 1


def _sharpest(review: Review, lead: Lead) -> list[Piece]:
    """The things, each in its best view unless a move speaks of another."""
    touched = {end for link in lead.refusals + [move.link for move in lead.moves] for end in link[:2]}
    best = {lead.owners[view]: view for view in review.best_views if view in lead.owners}
    return [thing if n in touched else best.get(n, thing) for n, thing in enumerate(lead.things)]


def _recognising(review: Review, lead: Lead) -> Work[list[int]]:
    known, views = len(lead.things), [view for shot in review.shots for view in shot.kept]
    if any(view not in lead.owners for view in views):
        yield from review.comparing()
        numbers = review.numbers
        things = {numbers[view]: lead.owners[view] for view in views if view in lead.owners}
        for view in review.best_views:
            if numbers[view] not in things:
                things[numbers[view]] = len(lead.things)
                lead.things.append(view)
        lead.owners = {view: things[numbers[view]] for view in views} | lead.owners
        review.edits += 1
    new = [*range(known, len(lead.things))]
    for part in (part for part in review.kept_built if part not in lead.owners):
        lead.owners[part] = len(lead.things)
        lead.things.append(part)
        review.edits += 1
    lead.unsolved.update(range(known, len(lead.things)))
    return new


def _box_of(review: Review) -> bytes:
    return review.box.jpeg if review.box else b""


def _leave_old_box(lead: Lead) -> None:
    """What was laid by another box picture stays placed: by a certain link, or else just as it lay."""
    links, there = lead.links, {BOX, *(n for n, thing in enumerate(lead.things) if isinstance(thing, Built))}
    links, moves = links[links["certainty"] > CERTAIN], []
    first = next((link.piece for did, link in lead.moves if did is Did.LAY and link.onto == BOX), BOX)
    for did, link in lead.moves:
        if did is Did.STAY or (did is Did.LAY and link.onto == BOX):
            own = map(Link.of, links[links["piece"] == link.piece])
            sure = next((each for each in own if each.onto in there and not each.begins), None)
            staying = link._replace(onto=first) if link.onto == BOX else link
            did, link = (Did.LAY, sure) if sure else (Did.STAY, staying)
        elif link.onto == BOX and did is Did.SKIP:
            link = link._replace(onto=link.piece)
        elif link.onto == BOX:
            continue
        moves.append(Move(did, link))
        if did is Did.LAY:
            there.add(link.piece)
    lead.moves, lead.refusals = moves, [link for link in lead.refusals if link.onto != BOX]
