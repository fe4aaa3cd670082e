"""`jagsaw make`: write a scrambled puzzle file."""

import argparse
import secrets

from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from solver import generate, generate_fiendish
from solver.teeth.files import write_puzzle
from solver.work import InputError

DEFAULT_PIECES = 100


def run(options: argparse.Namespace) -> int:
    check_outputs([(options.output, "puzzle file")], [], options.force)
    pieces = DEFAULT_PIECES if options.pieces is None else options.pieces
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    outline = options.outline or "rectangle"
    if options.edges != "fiendish":
        puzzle = generate(pieces, options.teeth, outline, seed, edges=options.edges)
    elif options.teeth is None:
        puzzle = show_progress(generate_fiendish(pieces, outline, seed))
    else:
        raise InputError("A fiendish puzzle chooses its own number of teeth: leave out --teeth.")
    write_puzzle(options.output, puzzle.profiles)
    print(f"{options.output}: {outline}, pieces {pieces:,}, teeth {puzzle.profiles.shape[2]}, seed {seed}")
    return 0
