"""What a finished game adds to the player's results, and what they are told of it."""

from contextlib import suppress

from game.host.base import StorageError, Store
from game.sources.daily import day_of, today
from game.sources.gallery import gallery, painting_of
from game.sources.recipe import Recipe
from game.storage import results
from game.storage.library import Saved
from game.storage.results import Contest
from game.table.game import Game
from game.ui.shell import Shell
from game.ui.widgets import clock_text
from solver.work import InputError, Work


def note_finish(shell: Shell, game: Game) -> None:
    """Call as the last piece joins. Only a game's first finish is timed."""
    puzzle, history = game.table.puzzle, game.table.history
    timed = game.timed and not (game.hints or history.auto_joins or game.for_child)
    contest = Contest(puzzle.count, bool(puzzle.turn_step), puzzle.source.fiendish)
    game.timed, game.remarks = False, []
    if _mostly_by_hand(puzzle.count, history.auto_joins):
        time = (contest, int(game.seconds)) if timed else None
        shell.start(_noting(shell, game, _recipe(puzzle.code), time))


def note_old_finishes(store: Store, shelf: list[Saved], marked: set[str]) -> Work[None]:
    """Mark the pictures of games that were finished before results were kept."""
    for summary in (saved.summary for saved in shelf if saved.summary.get("version") == 1):
        recipe = _recipe(str(summary.get("code")))
        finished = summary.get("finished") and _mostly_by_hand(summary["pieces"], summary["auto_joins"])
        if recipe and finished and recipe.gallery not in marked:
            marked.add(recipe.gallery)
            with suppress(StorageError):  # the next listing tries again
                yield from results.note_picture(store, recipe.gallery)


def streak_text(days: int) -> str:
    return f"{days:,}-day streak"


def _noting(shell: Shell, game: Game, recipe: Recipe | None, time: tuple[Contest, int] | None) -> Work[None]:
    store, remarks = shell.host.store, game.remarks
    known = yield from results.read_results(store)
    if time:
        best = known.best.get(time[0])
        if best is None or time[1] < best:
            yield from results.note_time(store, *time)
            remarks.append("your best at this size" if best is None else f"new best, was {clock_text(best)}")
        else:
            remarks.append(f"your best is {clock_text(best)}")
    if recipe and (day := day_of(recipe)):
        yield from results.note_day(store, day)
        known.days.add(day)
        if (days := known.streak(today())) > 1:
            remarks.append(streak_text(days))
    shell.stale = True
    if recipe:
        yield from results.note_picture(store, painting_of(recipe.gallery, recipe.seed)[0])


def _mostly_by_hand(pieces: int, auto_joins: int) -> bool:
    return 2 * auto_joins < pieces - 1


def _recipe(code: str) -> Recipe | None:
    """Of a gallery picture. An imported game may have any text for a code."""
    with suppress(InputError):
        if (recipe := Recipe.from_code(code)).gallery in gallery():
            return recipe
    return None
