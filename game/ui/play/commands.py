"""Everything that a button, a menu item or a key can do at the table, each stated once, by name.

To add a menu item, add its command here and its name to a list in menus.py.
"""

from collections.abc import Callable
from functools import partial

from game.table import trays
from game.table.play import Play
from game.table.replay import Replay
from game.table.table import MOST_TRAYS
from game.table.watching import FASTEST, Watching
from game.ui import opening
from game.ui.dialogs import Dialog, NameDialog, ShareDialog
from game.ui.play import menus
from game.ui.play.exports import Exports
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.play.hinting import Hinting
from game.ui.play.lesson import Lesson
from game.ui.play.reference import Reference
from game.ui.play.sorting import Sorting
from game.ui.shell import Shell
from game.ui.widgets import Action, Command
from game.words import counted
from solver.work import Work

FEWEST_TO_SORT = 25
# A setting that is on or off: its command's name and icon, its field, and its key.
SWITCHES = (
    ("Sound", "sound", "sound", "M"),
    ("Clock", "clock", "clock", ""),
    ("Reduced motion", "motion", "reduced_motion", ""),
)


class Commands:
    def __init__(
        self,
        shell: Shell,
        play: Play,
        framing: Framing,
        handling: Handling,
        sorting: Sorting,
        hinting: Hinting,
        reference: Reference,
        exports: Exports,
        lesson: Lesson,
    ) -> None:
        self._shell, self._play, self._framing, self._scene = shell, play, framing, framing.scene
        self._handling, self._hinting, self._reference, self._exports = handling, hinting, reference, exports
        self._sorting, self._strip, self._lesson = sorting, framing.strip, lesson
        self.dialog: Dialog | None = None  # the open menu or card

    def offered(self) -> dict[str, Command]:
        """The commands that suit this puzzle. One that cannot be used just now has no action."""
        home = Command("All puzzles", "back", self._go_home)
        if self._play.game.for_child:
            return {command.name: command for command in (home, Command("Another", "next", self._another))}
        moving = self._moving() + self._sorting_commands() + self._keeping()
        if isinstance(self._play.mode, Replay):
            moving = [command._replace(action=None) for command in moving]
        return {command.name: command for command in [home, *self._looking(), *moving]}

    def _looking(self) -> list[Command]:
        shell, reference, settings = self._shell, self._reference, self._shell.settings
        commands = [
            Command("New puzzle", "piece", self._go_home),
            Command("Let go", "", self.let_go),
            Command("Zoom to fit", "fit", self._scene.fit, "F"),
            Command("Settings", "settings", partial(self._open_menu, "Settings", "More")),
            Command("How to play", "help", self._show_help, "F1"),
            Command("Credits", "info", shell.screens.credits),
        ]
        for name, icon, setting, key in SWITCHES:
            on = getattr(settings, setting)
            commands.append(Command(name, icon, partial(shell.prefer, **{setting: not on}), key, on))
        if shell.host.can_fill_screen:
            commands.append(Command("Full screen", "screen", shell.host.toggle_full_screen, "F11"))
        if not self._play.game.hides_picture:
            commands.append(Command("Picture", "picture", reference.toggle, "P", reference.shown))
            commands.append(Command("Ghost picture", "ghost", reference.toggle_ghost, "G", reference.ghost))
        return commands

    def _moving(self) -> list[Command]:
        play, handling, table, history = (
            self._play,
            self._handling,
            self._play.table,
            self._play.table.history,
        )
        hint, watching = partial(self._solved_first, self._hinting.press), isinstance(play.mode, Watching)
        watch = play.stop if watching else partial(self._solved_first, self.watch)
        commands = [
            Command("Undo", "undo", _if(history.can_undo, partial(self._seek, table.undo)), "Ctrl+Z"),
            Command("Redo", "redo", _if(history.can_redo, partial(self._seek, table.redo)), "Ctrl+Y"),
            Command("Hint", "hint", _if(not table.finished, hint), "H", bool(play.hint), self._hinting.label),
            Command("Auto-solve", "play", _if(not table.certain_joined, watch), "A", watching),
            Command("Replay", "play", self._replay),
            Command("More", "more", partial(self._open_menu, "More")),
        ]
        if table.puzzle.turn_step:
            commands.append(Command("Turn", "turn", partial(handling.turn, 1), "R, or right click"))
            commands.append(Command("Turn back", "", partial(handling.turn, -1), "Shift+R"))
        if table.puzzle.has_false_fits:
            commands.append(
                Command("Pull off", "pull", _if(handling.can_pull, handling.pull), "X, or Ctrl+drag")
            )
        if table.puzzle.suits_a_board:
            commands.append(Command("Board", "board", self._toggle_board, on=table.has_board))
        if not table.finished:
            commands.append(Command("Play on", "hint", play.play_on))
        return commands

    def _sorting_commands(self) -> list[Command]:
        handling, sorting, strip, table = self._handling, self._sorting, self._strip, self._play.table
        filtered, names = self._scene.border_only, trays.names(self._play.game)
        commands = [
            Command("Select many", "select", self._toggle_selecting, on=handling.selecting),
            Command("Select loose pieces", "", lambda: handling.select_all_of(table.loose), "Ctrl+A"),
            Command("Border pieces only", "border", sorting.toggle_border, "B", filtered),
            Command("Tidy by colour", "colour", partial(sorting.tidy, by_colour=True), "T"),
            Command("Tidy by shape", "piece", partial(sorting.tidy, by_colour=False), "Shift+T"),
            Command("New tray", "tray", _if(len(names) < MOST_TRAYS, sorting.add_tray), "N"),
        ]
        if table.puzzle.count >= FEWEST_TO_SORT:
            commands.append(
                Command("Sort", "sort", partial(self._open_menu, "Sort"), on=filtered or handling.selecting)
            )
        if strip.tray in names:
            name = "" if names[strip.tray] == trays.usual_name(strip.tray) else names[strip.tray]
            rename = partial(self._ask_name, "tray", name, sorting.rename_tray)
            commands += [
                Command("Tray", "tray", partial(self._open_menu, "Tray")),
                Command("Show border pieces", "border", sorting.toggle_strip_border, on=strip.border_only),
                Command("Show look-alikes", "alike", sorting.toggle_alike, "L", sorting.showing_alike),
                Command("Hide the strip", "down", partial(strip.open, 0)),
                Command("Gather loose pieces here", "download", sorting.fill_tray),
                Command("Tip onto the table", "import", sorting.tip_out),
                Command("Rename the tray", "rename", rename),
                Command("Remove the tray", "trash", sorting.remove_tray),
            ]
        return commands

    def _keeping(self) -> list[Command]:
        game, exports, puzzle = self._play.game, self._exports, self._play.table.puzzle
        commands = [
            Command("Save as a file", "download", exports.save_file, "Ctrl+S"),
            Command("Rename", "rename", partial(self._ask_name, "game", game.title, self._rename)),
        ]
        if not game.hides_picture:
            commands.append(
                Command("Save the picture", "picture", exports.save_picture, label="Save picture")
            )
        if puzzle.code:
            commands.append(Command("Share this puzzle", "share", self._share, label="Share"))
        if puzzle.source.photos:
            commands.append(Command("Save the guide", "download", exports.save_guide, label="Save guide"))
            commands.append(Command("Turn the picture", "turn", self._turn_picture))
            commands.append(Command("Review the photos", "camera", self._review))
        return commands

    def let_go(self) -> None:
        """Drop whatever is going on: a hint, a selection, Auto-solve or a replay."""
        self._play.stop()
        self._handling.let_go()
        self._handling.selecting = False

    def watch(self, flat_out: bool = False) -> None:
        self.let_go()
        self._scene.border_only = False
        watching = self._play.watch()
        if flat_out:
            watching.set_speed(FASTEST)
        else:
            self._lesson.begin(watching)
        if undone := watching.solver.undone_joins:
            self._shell.say(
                f"The solver first undid {counted(undone, 'join')} that its solution does not have."
            )

    def _solved_first(self, then: Action) -> None:
        def work() -> Work[None]:
            yield from self._play.solving()
            then()

        if self._play.true is None:
            self._shell.wait_for(work())
        else:
            then()

    def _go_home(self) -> None:
        self.let_go()
        self._shell.wait_for(self._shell.screens.home())

    def _review(self) -> None:
        self.let_go()
        game = self._play.game
        self._shell.wait_for(self._shell.screens.reopen_review(game.review, game))

    def _turn_picture(self) -> None:
        self.let_go()
        self._shell.wait_for(opening.play_turned(self._shell, self._play.game))

    def _share(self) -> None:
        shell, code = self._shell, self._play.table.puzzle.code
        if shell.host.copy_text(link := shell.host.link_to(code)):
            shell.say(f"Copied. It gives a friend this very puzzle: {link}")
        else:
            self.dialog = ShareDialog(shell, code, self._close)

    def _ask_name(self, what: str, name: str, rename: Callable[[str], None]) -> None:
        self.dialog = NameDialog(self._shell, what, name, rename, self._close)

    def _rename(self, title: str) -> None:
        self._play.game.title, self._play.game.title_from_file = title, False

    def _another(self) -> None:
        self._shell.wait_for(opening.play_for_child(self._shell, self._play.table.puzzle.count))

    def _seek(self, move: Callable[[], None]) -> None:
        self.let_go()
        move()

    def _replay(self) -> None:
        self.let_go()
        self._play.replay()

    def _toggle_board(self) -> None:
        table = self._play.table
        self.let_go()
        table.use_board(not table.has_board)
        self._shell.prefer(board=table.has_board)
        if table.has_board:
            self._scene.reveal(table.puzzle.board)

    def _toggle_selecting(self) -> None:
        self._handling.selecting = not self._handling.selecting
        if self._handling.selecting:
            self._shell.say("Drag a box round the pieces.")

    def _open_menu(self, name: str, opener: str = "") -> None:
        self.dialog = menus.Menu(name, opener or name, self.offered, self._shell, self._close)

    def _show_help(self) -> None:
        self.dialog = menus.Help(self._play.table.puzzle.has_false_fits, self._close)

    def _close(self) -> None:
        self.dialog = None


def _if(possible: bool, action: Action) -> Action | None:
    return action if possible else None
