"""Find groups that close a ring round a hole. Chance seldom does that, so their joins are good guesses."""

from collections.abc import Generator, Mapping

from solver.assembly import Assembly, Join

Ring = tuple[Join, ...]

_MOST_CHAINS = 20_000
_CHAINS_PER_PAUSE = 300


def shortest_rings(assembly: Assembly, options: Mapping[int, list[int]]) -> Generator[None, None, list[Ring]]:
    """The rings of fewest groups that each side's options allow. Their groups may still overlap.

    Chains of smaller groups set out from each group, until one comes back to another of its open sides.
    """
    seams = {side: assembly.seam(side) for side in options if assembly.mate[side] < 0}
    group = {side: (assembly.size(side), assembly.group[side >> 2]) for side in seams}
    exits: dict[tuple[int, int], list[int]] = {}
    for side in seams:
        exits.setdefault(group[side], []).append(side)
    if len(seams) // 2 < len(exits):  # a tree needs every join that is left
        return []
    side_at = {(group[side], middle): side for side, (middle, _) in seams.items()}
    chains: list[tuple[tuple[int, int], int, complex, complex, Ring]]
    chains = [(group[side], side, *seams[side], ()) for side in seams if len(exits[group[side]]) > 1]
    rings: list[Ring] = []
    budget = _MOST_CHAINS + 4 * len(seams)
    while chains and not rings and budget > 0:
        longer = []
        for number, (home, side, middle, outward, joins) in enumerate(chains):
            for mate in options[side]:
                if group[mate] >= home or any(group[mate] == group[met] for _, met in joins):
                    continue
                spin = -outward * seams[mate][1].conjugate()
                chain = (*joins, (side, mate))
                for onward in exits[group[mate]]:
                    if onward != mate:
                        end = middle + spin * (seams[onward][0] - seams[mate][0])
                        longer.append((home, onward, end, spin * seams[onward][1], chain))
                        if side_at.get((home, end)) in options[onward]:
                            rings.append((*chain, (onward, side_at[home, end])))
            if len(longer) > budget:
                break
            if number % _CHAINS_PER_PAUSE == 0:
                yield None
        budget -= len(longer)
        chains = longer
    return rings
