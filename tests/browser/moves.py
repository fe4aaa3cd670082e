"""What several of the browser tests do."""

import base64

from PIL import Image

OPEN_FIT = """
from solver.geometry import shortest_turn, spin
table = app.screen.table
own, other = table.puzzle.fit_ends
fits = table.puzzle.fits[table.group[own] != table.group[other]]
# The place nearest the middle, as one beside an outer piece may be off the screen.
places = table.position[fits["piece"]] + fits["offset"] * spin(table.angle[fits["piece"]])
piece, mate, offset, turn, *_ = fits[abs(places).argmin()].item()
mate
"""


def go_home(visitor):
    if visitor.screen == "PlayScreen":
        visitor.press("All puzzles")
    visitor.settle()


def start(visitor, code):
    go_home(visitor)
    visitor.press("Code")
    visitor.page.keyboard.type(code[:3])
    visitor.page.keyboard.press("Backspace")
    visitor.page.keyboard.type(code[2:])
    visitor.page.keyboard.press("Enter")
    visitor.tab.until("type(app.screen).__name__ == 'PlayScreen'")
    visitor.settle()


def join_two(visitor):
    """Turn a piece until it suits a neighbour, and drag it there with a slightly unsteady hand."""
    mate = visitor.tab.python(OPEN_FIT)
    for _ in range(3):
        if visitor.tab.python("bool(abs(shortest_turn(table.angle[piece] + turn - table.angle[mate])) > 1)"):
            visitor.turn(mate)
    target = visitor.on_page("table.position[piece] + offset * spin(table.angle[piece]) + 0.06 - 0.04j")
    visitor.drag(visitor.spot(mate), target)


def read_picture(tab, path, longest=500):
    tab.python(f"""
import base64, pathlib
from game.host.base import UserFile
file = UserFile({path.name!r}, pathlib.Path("/tmp/picture"))
file.path.write_bytes(base64.b64decode({base64.b64encode(path.read_bytes())}))
""")
    tab.finish(f"app.host.read_picture(file, {longest})")
    size, pixels = tab.python("outcome.size, outcome.tobytes().hex()")
    return Image.frombytes("RGB", size, bytes.fromhex(pixels))
