"""Everything that a button, a menu item or a key can do at the table, each stated once, by name.

To add a menu item, add its command here and its name to a list in menus.py.
"""

from collections.abc import Callable
from functools import partial

from game.table.play import Play
from game.table.replay import Replay
from game.table.table import MOST_TRAYS
from game.table.watching import Watching
from game.ui.dialogs import Dialog, RenameDialog, ShareDialog
from game.ui.play import menus
from game.ui.play.exports import Exports
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.play.hinting import Hinting
from game.ui.play.reference import Reference
from game.ui.shell import Shell
from game.ui.widgets import Action, Command, counted
from solver.work import Work

FEWEST_TO_SORT = 25


class Commands:
    def __init__(
        self,
        shell: Shell,
        play: Play,
        framing: Framing,
        handling: Handling,
        hinting: Hinting,
        reference: Reference,
        exports: Exports,
    ) -> None:
        self._shell, self._play, self._framing, self._scene = shell, play, framing, framing.scene
        self._handling, self._hinting, self._reference, self._exports = handling, hinting, reference, exports
        self.dialog: Dialog | None = None  # the open menu or card

    def offered(self) -> dict[str, Command]:
        """The commands that suit this puzzle. One that cannot be used just now has no action."""
        shell, play, scene, handling = self._shell, self._play, self._scene, self._handling
        table, puzzle, settings, exports = play.table, play.table.puzzle, shell.settings, self._exports
        reference, history, photographed = self._reference, table.history, puzzle.source.photos is not None
        always = [
            Command("All puzzles", "back", self._go_home),
            Command("New puzzle", "piece", self._go_home),
            Command("Let go", "", self.let_go),
            Command("Picture", "picture", reference.toggle, "P", reference.shown),
            Command("Ghost picture", "ghost", reference.toggle_ghost, "G", scene.resting.ghost is not None),
            Command("Zoom to fit", "fit", scene.fit, "F"),
            Command("Sound", "sound", partial(shell.prefer, sound=not settings.sound), "M", settings.sound),
            Command("How to play", "help", self._show_help, "F1"),
        ]
        calm, sorting = settings.reduced_motion, scene.border_only or handling.selecting
        hint = partial(self._solved_first, self._hinting.press)
        watching = isinstance(play.mode, Watching)
        watch = play.stop if watching else partial(self._solved_first, self.watch)
        live = [
            Command("Undo", "undo", _if(history.can_undo, partial(self._seek, table.undo)), "Ctrl+Z"),
            Command("Redo", "redo", _if(history.can_redo, partial(self._seek, table.redo)), "Ctrl+Y"),
            Command("Hint", "hint", _if(not table.finished, hint), "H", bool(play.hint), self._hinting.label),
            Command("Auto-solve", "play", _if(not table.certain_joined, watch), "A", watching),
            Command("More", "more", partial(self._open_menu, "More")),
            Command("Select many", "select", self._toggle_selecting, on=handling.selecting),
            Command("Select loose pieces", "", lambda: handling.select_all_of(table.sizes == 1), "Ctrl+A"),
            Command("Border pieces only", "border", self._toggle_border, "B", scene.border_only),
            Command("Tidy by colour", "colour", partial(handling.tidy, by_colour=True), "T"),
            Command("Tidy by shape", "piece", partial(handling.tidy, by_colour=False), "Shift+T"),
            Command("New tray", "tray", _if(play.game.trays < MOST_TRAYS, handling.add_tray), "N"),
            Command("Reduced motion", "motion", partial(shell.prefer, reduced_motion=not calm), on=calm),
            Command("Save as a file", "download", exports.save_file, "Ctrl+S"),
            Command("Save the picture", "picture", exports.save_picture, label="Save picture"),
            Command("Rename", "rename", self._rename),
            Command("Replay", "play", self._replay),
        ]
        if puzzle.turn_step:
            live.append(Command("Turn", "turn", partial(handling.turn, 1), "R, or right click"))
            live.append(Command("Turn back", "", partial(handling.turn, -1), "Shift+R"))
        if puzzle.has_false_fits:
            live.append(Command("Pull off", "pull", _if(handling.can_pull, handling.pull), "X, or Ctrl+drag"))
        if puzzle.count >= FEWEST_TO_SORT:
            live.append(Command("Sort", "sort", partial(self._open_menu, "Sort"), on=sorting))
        if puzzle.code:
            live.append(Command("Share this puzzle", "share", self._share, label="Share"))
        if photographed:
            live.append(Command("Save the guide", "download", exports.save_guide, label="Save guide"))
            live.append(Command(menus.REVIEW, "camera", self._review))
        if not table.finished:
            live.append(Command("Play on", "hint", play.play_on))
        if isinstance(play.mode, Replay):
            live = [command._replace(action=None) for command in live]
        return {command.name: command for command in always + live}

    def let_go(self) -> None:
        """Drop whatever is going on: a hint, a selection, Auto-solve or a replay."""
        self._play.stop()
        self._handling.let_go()
        self._handling.selecting = False

    def watch(self) -> Watching:
        self.let_go()
        self._framing.look_in(0)
        self._scene.border_only = False
        watching = self._play.watch()
        if undone := watching.solver.undone_joins:
            self._shell.say(f"The solver first undid {counted(undone, 'join')} that no solution has.")
        return watching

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

    def _share(self) -> None:
        shell, code = self._shell, self._play.table.puzzle.code
        if shell.host.copy_text(link := shell.host.link_to(code)):
            shell.say(f"Copied. It gives a friend this very puzzle: {link}")
        else:
            self.dialog = ShareDialog(shell, code, self._close)

    def _rename(self) -> None:
        self.dialog = RenameDialog(self._shell, self._play.game, self._close)

    def _seek(self, move: Callable[[], None]) -> None:
        self.let_go()
        move()

    def _replay(self) -> None:
        self.let_go()
        self._framing.look_in(0)
        self._play.replay()

    def _toggle_border(self) -> None:
        self._handling.begin_action()
        self._handling.select(None)
        self._scene.border_only = not self._scene.border_only

    def _toggle_selecting(self) -> None:
        self._handling.selecting = not self._handling.selecting
        if self._handling.selecting:
            self._shell.say("Drag a box round the pieces.")

    def _open_menu(self, name: str) -> None:
        self.dialog = menus.Menu(name, self.offered, self._shell, self._close)

    def _show_help(self) -> None:
        self.dialog = menus.Help(self._play.table.puzzle.has_false_fits, self._close)

    def _close(self) -> None:
        self.dialog = None


def _if(possible: bool, action: Action) -> Action | None:
    return action if possible else None
