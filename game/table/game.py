"""A game: a table, and the little else that is saved with it."""

from dataclasses import dataclass, field

from game.table.table import Table

LONGEST_TITLE = 100
JOINERS = "\u200c\u200d"  # unseen, but Persian, the scripts of India and many emoji are spelt with them
FIRST_EMOJI = "\U0001f000"  # Python calls those that are newer than itself unprintable


def printable(text: str) -> str:
    """Without control characters, and with every kind of space a plain one."""
    spaced = (" " if each.isspace() else each for each in text)
    return "".join(each for each in spaced if each.isprintable() or each in JOINERS or each >= FIRST_EMOJI)


def one_line(text: str) -> str:
    """Text from outside, made fit for a title."""
    return printable(text[:LONGEST_TITLE]).strip(" " + JOINERS)


@dataclass(eq=False)
class Game:
    table: Table
    title: str = ""
    seconds: float = 0.0
    hints: int = 0
    trays: dict[int, str] = field(default_factory=dict)  # names, by number
    removed_trays: dict[int, str] = field(default_factory=dict, kw_only=True)  # until the game is closed
    view: tuple[float, float, float] | None = None  # the centre's x and y, and the width shown, in units
    thumbnail: bytes = b""  # a JPEG
    title_from_file: bool = False  # it is the name of the player's picture, which no export may carry
    review: str = ""  # the stored review of the photos that it was made from
    for_child: bool = False
    mystery: bool = False  # whether the picture is hidden until the end
    timed: bool = True  # until its time can be no record: it was imported, shown by Auto-solve, or finished
    remarks: list[str] = field(default_factory=list)  # on its finish, such as a best time; not saved

    @property
    def hides_picture(self) -> bool:
        return self.mystery and not self.table.finished
