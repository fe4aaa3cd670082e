"""A browser may clear its storage. Once a game is worth keeping it is asked not to, and only ever once."""

from functools import partial

from game.table.game import Game
from game.ui.notices import Notice
from game.ui.play.exports import save_file
from game.ui.shell import Shell
from game.ui.widgets import Command

WORTH_SECONDS = 120  # of play; Firefox puts the question to the player, so it must not come early
RISK = "This browser may clear your saved games when they lie unused or space runs short."
# By what the browser can do instead.
ADVICE = {
    "install": f"{RISK} Install Jagsaw to keep them.",
    "home screen": (
        "This browser may clear your saved games after a week unused. To keep them, use its Share button "
        "and Add to Home Screen. That app starts empty: save this game as a file, and import it there."
    ),
    "file": f"{RISK} A file keeps this one safe.",
}


def ask_to_keep(shell: Shell) -> None:
    """Any frame may call."""
    if not shell.settings.asked_to_keep and (game := _game(shell)) and game.seconds >= WORTH_SECONDS:
        shell.prefer(asked_to_keep=True)
        shell.host.ask_to_keep()


def offer_instead(shell: Shell, way: str) -> None:
    """The browser has refused. `way` is a key of ADVICE."""
    if way == "install":
        offer = Command("Install", "download", shell.host.install)
    elif game := _game(shell):
        offer = Command("Save this game", "download", partial(save_file, shell, game))
    else:
        return
    shell.notice, shell.stale = Notice(ADVICE[way], False, shell.now, offer), True


def _game(shell: Shell) -> Game | None:
    """The open game, if it is saved, unfinished and not a child's."""
    if not (shell.autosaves and shell.autosaves[-1].slot.record):
        return None
    game = shell.autosaves[-1].game
    return game if game.table.history.begun and not (game.for_child or game.table.finished) else None
