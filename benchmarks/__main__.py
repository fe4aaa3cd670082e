"""Run one benchmark, and exit non-zero if it misses a target."""

import argparse
import importlib
import os
import sys

from benchmarks.scoreboard import Scoreboard

NAMES = ["solve", "search", "open", "frames", "photos", "parts", "box", "built", "gaps", "scanning", "web"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("name", choices=NAMES)
parser.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on to the benchmark")
options = parser.parse_args()
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads would count as CPU time
board = Scoreboard()
importlib.import_module(f"benchmarks.{options.name}").run(board, options.arguments)
sys.exit(board.close())
