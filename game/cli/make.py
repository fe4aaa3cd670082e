"""`jagsaw make`: write a scrambled puzzle file."""

import argparse
import secrets

from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from solver import generate, generate_fiendish, generating_polygons, wear_down
from solver.make.profiles import fewest_teeth
from solver.make.wear import check_wear, key_joins
from solver.teeth.files import write_puzzle
from solver.teeth.polygons.files import write_polygons
from solver.teeth.seams import Seams
from solver.work import InputError

DEFAULT_PIECES = 100
_SPARE = 2  # times the teeth that tell edges apart, so that they still do when worn


def run(options: argparse.Namespace) -> int:
    check_outputs([(options.output, "puzzle file")], [], options.force)
    pieces = DEFAULT_PIECES if options.pieces is None else options.pieces
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    outline = options.outline or "rectangle"
    teeth, inexact = options.teeth, options.wear or options.hide
    if options.tiling not in (None, "squares"):
        if inexact:
            raise InputError(f"--wear and --hide need squares, not {options.tiling}.")
        made = generating_polygons(pieces, options.tiling, outline, seed, teeth=teeth, edges=options.edges)
        polygons = show_progress(made).pieces
        write_polygons(options.output, polygons)
        shape, teeth = f"{outline}, {options.tiling}", polygons.profiles.shape[2]
        print(f"{options.output}: {shape}, pieces {pieces:,}, teeth {teeth}, seed {seed}")
        return 0
    if inexact:
        check_wear(pieces, options.wear, options.hide)
        teeth = _SPARE * fewest_teeth(2 * pieces) if teeth is None else teeth
    if options.edges != "fiendish":
        puzzle = generate(pieces, teeth, outline, seed, edges=options.edges)
    elif options.teeth is None:
        puzzle = show_progress(generate_fiendish(pieces, outline, seed))
    else:
        raise InputError("A fiendish puzzle chooses its own number of teeth: leave out --teeth.")
    if inexact:
        puzzle = wear_down(puzzle, options.wear, options.hide, seed)
    write_puzzle(options.output, puzzle.profiles)
    said = f"{options.output}: {outline}, pieces {pieces:,}, teeth {puzzle.profiles.shape[2]}, seed {seed}"
    if options.wear:
        worst = Seams(puzzle.profiles, 0).misfits(key_joins(puzzle))[:, 2].max(initial=0)
        said += f", needs --tolerance {worst}"
    print(said)
    return 0
