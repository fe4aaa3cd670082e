"""The `jagsaw` command. Each subcommand is a module here with `run(options) -> int`, imported when used."""

import argparse
import glob
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

# numpy and pygame read these as they load. Our matrices are small: more threads only cost time to start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

INTERRUPTED = 130
SHELL_EXPANDS_WILDCARDS = os.name != "nt"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot spell every file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return _run(arguments if SHELL_EXPANDS_WILDCARDS else _expanded(arguments))
    except KeyboardInterrupt:
        print("jagsaw: stopped", file=sys.stderr)
        return INTERRUPTED


def _expanded(arguments: Sequence[str]) -> list[str]:
    """Expand * and ? as a Unix shell does. On Windows a bracket is only part of a name."""
    return [name for each in arguments for name in sorted(glob.glob(each.replace("[", "[[]"))) or [each]]


def _run(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    from solver.work import InputError  # brings numpy, which --help can do without

    try:
        status: int = importlib.import_module(f"game.cli.{options.command or 'play'}").run(options)
        return status
    except InputError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    print(f"jagsaw: {problem}", file=sys.stderr)
    return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jagsaw", description="A jigsaw game with a real solver. With no command, open the game."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")

    play = command("play", "go straight to the table")
    play.add_argument(
        "source",
        nargs="?",
        metavar="FILE|CODE",
        help="a picture, saved game or puzzle file, a gallery name or a share code",
    )
    _add_puzzle_options(play)
    play.add_argument("--cut", choices=["jagged", "classic"], help="the shape of the sides")
    play.add_argument("--fiendish", action="store_true", help="so few teeth that wrong pieces fit too")
    play.add_argument("--watch", action="store_true", help="start auto-solve")
    play.add_argument(
        "--screenshot", type=Path, metavar="FILE", help="save the window and exit (with --watch, when solved)"
    )

    make = command("make", "write a scrambled puzzle file")
    _add_puzzle_options(make)
    make.add_argument("--teeth", type=int, metavar="K", help="teeth on a side")
    make.add_argument(
        "--edges",
        choices=["distinct", "free", "fiendish"],
        help="all different (the default, if the teeth allow), drawn freely, or repeated with one solution",
    )
    make.add_argument(
        "--wear", type=float, default=0, metavar="P", help="the share of teeth to change, as 0.02"
    )
    make.add_argument("--hide", type=float, default=0, metavar="P", help="the share of sides to write as ?")
    make.add_argument("-o", "--output", type=Path, metavar="FILE", required=True, help="the file to write")

    solve = command("solve", "solve a puzzle file")
    solve.add_argument("file", type=Path, metavar="FILE", help="a Jagsaw or edge-matching puzzle file")
    _add_result_options(solve)
    solve.add_argument("--seconds", type=float, metavar="S", help="the time limit (default: 30)")
    solve.add_argument("--unique", action="store_true", help="go on to look for a second solution")
    solve.add_argument(
        "--tolerance", type=int, default=0, metavar="K", help="teeth that may differ on a seam"
    )
    solve.add_argument("--list", type=int, metavar="N", help="list up to N solutions")

    scan = command("scan", "solve a real jigsaw from photos of its loose pieces")
    scan.add_argument("photos", type=Path, nargs="+", metavar="PHOTO")
    scan.add_argument("--box", type=Path, metavar="PICTURE", help="the artwork, or a photo of the box's lid")
    _add_result_options(scan)
    scan.add_argument(
        "--guide",
        type=Path,
        metavar="OUT",
        help="draw the numbered photos and solution; OUT.pdf gives pages to print",
    )
    scan.add_argument(
        "--turn", type=int, choices=(0, 90, 180, 270), default=0, help="turn the result clockwise, in degrees"
    )
    scan.add_argument("--play", action="store_true", help="open the pieces in the game")

    web = command("web", "build the game as a static web site")
    web.add_argument("--out", type=Path, metavar="DIR", help="where to write the site (default: build/web)")
    web.add_argument(
        "--runtime", type=Path, metavar="DIR", help="put pygbag's runtime, from DIR, in the site"
    )
    web.add_argument("--address", metavar="URL", help="where the site will be, for links' previews")
    web.add_argument("--serve", action="store_true", help="also serve it on 127.0.0.1")
    # A browser keeps saved games by port, so the default must not vary.
    web.add_argument("--port", type=int, default=7420, metavar="N", help="where to serve (default: 7420)")

    for writer in (play, make, solve, scan, web):
        writer.add_argument("--force", action="store_true", help="overwrite files that Jagsaw did not write")
    return parser


def _add_puzzle_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--pieces", type=int, metavar="N", help="how many pieces")
    command.add_argument("--outline", metavar="O", help="the puzzle's outline, such as rectangle or ragged")
    command.add_argument("--tiling", choices=["squares", "hexagons", "irregular"], help="the pieces' shape")
    command.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same puzzle")


def _add_result_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", type=Path, metavar="OUT", help="write the result as JSON")
    command.add_argument("--picture", type=Path, metavar="OUT", help="draw the result")
