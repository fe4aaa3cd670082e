"""`python -m training`: simulate seams, fit the network to tell them from strangers, and save its weights."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm, trange

from solver.arrays import Floats
from solver.photo.continuity import WEIGHTS, features
from training.descent import descend, first_weights
from training.seams import SEAMS_A_PUZZLE, Seams, puzzle_seams

_MATES = 96  # in a batch, beside as many strangers


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--puzzles", type=int, default=1200, help="pictures to cut; each takes 3 MB")
    parser.add_argument("--steps", type=int, default=70_000)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options, rng = parser.parse_args(), np.random.default_rng(0)
    puzzles = (puzzle_seams(rng) for _ in trange(options.puzzles, desc="Cutting"))
    batches = _batches(Seams(*map(np.concatenate, zip(*puzzles, strict=True))), rng)
    weights = first_weights(next(batches)[0].shape[2], rng)
    losses = list(tqdm(descend(weights, batches, options.steps), "Fitting", options.steps))
    np.savez(options.out, *(matrix.astype(np.float16) for matrix in weights))
    print(f"Log loss over the last tenth of the steps: {np.mean(losses[-len(losses) // 10 :]):.3f}")


def _batches(seams: Seams, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    """Features and labels without end. A seam is as good from its other side or end, or in other colours."""
    mated = np.repeat(np.array([1, 0], np.float32), _MATES)
    while True:
        rows = rng.integers(len(seams.ours), size=_MATES)
        strangers = rows - rows % SEAMS_A_PUZZLE + rng.choice(seams.strangers[rows], axis=1)
        rims = np.stack([seams.ours[np.tile(rows, 2)], seams.theirs[np.append(rows, strangers)]])
        across, along = rng.choice([1, -1], 2)
        yield features(*rims[::across, :, ::along].take(rng.permutation(3), axis=-1)), mated


if __name__ == "__main__":
    main()
