"""The rules of Lead me, on made-up findings about a puzzle whose pieces all lie where they belong."""

import numpy as np
import pytest

from game.lead.lead import Did, Lead
from game.lead.links import BOX, Link, records
from game.lead.retakes import ties
from game.lead.route import Route
from solver.geometry import Pose
from solver.photo.model import Built, Piece
from solver.photo.render import grid_cut

ROWS, COLUMNS = 4, 5
CUT, COUNT, SAME = grid_cut(ROWS, COLUMNS, seed=1), ROWS * COLUMNS, np.eye(3)
PIECES = [Piece(0, outline, b"", (0, 0), 1) for outline in CUT.outlines]
FAR_OFF = Built(0, np.array([(50.0, 0), (60, 0), (60, 9), (50, 9)]), b"", (0, 0), 1)
PART = COUNT


def seams(among=range(COUNT), certainty=0.9):
    links = [Link(a, b, SAME, certainty) for a, b in sorted(CUT.neighbours) if a in among and b in among]
    return links + [link.reversed() for link in links]


def instead(piece, of, onto, certainty):
    """A link that puts one piece in another's place."""
    rows, columns = CUT.cells[of] - CUT.cells[piece]
    return Link(piece, onto, Pose(1, complex(columns, rows)).matrix(), certainty)


def route_of(links, parts=0):
    lead = Lead(PIECES + [FAR_OFF] * parts, links=records(links))
    return Route(lead, range(len(lead.things)))


def follow(route):
    steps = []
    while step := route.step:
        steps.append(step)
        route.do(Did.LAY, step)
    return steps


def test_one_group_grows_from_a_corner_and_its_joining_sides_are_marked():
    route, laid = route_of(seams()), set()
    assert route.step.begins
    assert route.step.piece in (0, COLUMNS - 1, COUNT - COLUMNS, COUNT - 1)
    while step := route.step:
        sides = sum(tuple(sorted((step.piece, other))) in CUT.neighbours for other in laid)
        marked = sum(map(len, route.laid.joining(step))) / len(PIECES[step.piece].outline)
        assert (sides > 0) == bool(laid)
        assert marked == pytest.approx(sides / 4, abs=0.12)
        laid.add(step.piece)
        route.do(Did.LAY, step)
    assert (len(laid), route.lead.placed, route.lead.total) == (COUNT, COUNT, COUNT)


def test_the_built_part_comes_first_then_other_groups_and_last_the_guess_that_moves_one():
    top, bottom = range(COLUMNS), range(COLUMNS, COUNT)
    links = [Link(2, PART, SAME, 0.9, sides=1), *seams(top), *seams(bottom), Link(7, 2, SAME, 0.4)]
    route = route_of(links, parts=1)
    *certain, last = follow(route)
    assert certain[0][:2] == (2, PART)
    assert {step.piece for step in certain[:COLUMNS]} == {*top}
    assert [step.certain for step in certain] == [True] * COUNT
    assert (last.piece, last.certain) == (7, False)
    assert route.laid.fixed[:COUNT].all()


def test_a_refusal_brings_the_next_best_and_holds_however_the_place_is_reached():
    links = [*seams(), *(Link(n, BOX, SAME, 0.9) for n in range(COUNT - 1)), instead(19, 1, 0, 0.3)]
    route = route_of(links)
    route.do(Did.LAY, Link(0, BOX, SAME))
    route.do(Did.REFUSE, Link(1, 0, SAME, 0.9))
    assert (route.step.piece, route.step.certain) == (19, False)
    route.do(Did.SKIP, route.step)
    assert {step.piece for step in follow(route)} == {*range(2, COUNT)}
    assert (np.flatnonzero(route.left).tolist(), route.places(1)) == ([1], [])
    while route.lead.moves:
        route.back()
    assert len(route.lead.refused) == 1
    route.forget(Did.REFUSE)
    assert len(follow(route)) == COUNT


def test_back_withdraws_a_refusal_that_was_just_made():
    route = route_of(seams())
    route.do(Did.LAY, route.step)
    step = route.step
    route.do(Did.REFUSE, step)
    assert route.step.piece != step.piece
    route.back()
    assert (route.step.piece, route.lead.refused) == (step.piece, [])


def test_places_that_leaned_on_a_refused_piece_are_only_guesses():
    row = range(3)
    route = route_of([*seams(row), *(Link(n, PART, SAME, 0.9, sides=n == 0) for n in row)], parts=1)
    route.do(Did.REFUSE, route.step)
    assert not any(step.certain and step.onto == PART for step in follow(route))


def test_a_piece_far_from_those_laid_is_shown_in_its_place():
    route = route_of(seams())
    route.do(Did.LAY, Link(0, 0, SAME))
    (place,) = route.places(COUNT - 1)
    assert (place.onto, place.certain, route.laid.joining(place)) == (0, True, [])
    assert [link.piece for link in route.fillers(route.laid.worlds[0], 1.6 + 0.4j)] == [1]


def test_a_refusal_holds_in_a_later_photo_of_the_built_part():
    later = Pose(2j, 30).matrix()
    links = [Link(n, part, pose, 0.9, 1) for n in (0, 1) for part, pose in ((PART, SAME), (PART + 1, later))]
    lead = Lead([*PIECES, FAR_OFF, FAR_OFF], links=records(links), refusals=[links[0]])
    lead.links = records(links + ties(lead, [PART + 1]))
    assert [step[:2] for step in follow(Route(lead, range(COUNT + 2)))] == [(1, PART + 1)]


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_player_does_no_two_pieces_share_a_place_and_the_route_ends(seed):
    rng = np.random.default_rng(seed)
    links = [link for link in seams() if min(link[:2]) % 3]
    links += [Link(n, BOX, SAME, 0.8) for n in rng.choice(COUNT, 3).tolist()]
    links += [instead(a, b, c, 0.3) for a, b, c in rng.choice(COUNT, (40, 3)).tolist() if c not in (a, b)]
    route = route_of(links)
    for _ in range(60):
        placed, choice = np.flatnonzero(route.laid.placed), rng.integers(8)
        if choice == 0 and route.lead.moves:
            route.back()
        elif choice == 1 and len(placed):
            route.do(Did.TAKE_OUT, Link(placed[0], placed[0], SAME))
        elif choice == 2 and (places := route.places(int(rng.integers(COUNT)))):
            route.do(Did.LAY, places[-1])
        elif step := route.step:
            route.do(
                Did.SKIP if choice == 3 else Did.REFUSE if choice < 6 and not step.begins else Did.LAY, step
            )
        laid, used = route.laid, np.flatnonzero(route.laid.used)
        assert (laid.distances(used, laid.poses[used], laid.worlds[used]) < 0.5).sum() == len(used)
    assert len(follow(route)) < 3 * COUNT
    assert np.array_equal(Route(route.lead, range(COUNT)).laid.poses, route.laid.poses)
