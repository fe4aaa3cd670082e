"""Best times, the calendar, marks, the mystery, a child's puzzles, and a long shelf."""

import datetime
import shutil
import weakref

import pygame
import pytest

from game.host.base import UserFile
from game.host.folder_store import FolderStore
from game.sources import daily as days
from game.sources.daily import daily, day_of, today
from game.sources.gallery import SURPRISES, painting_of
from game.sources.recipe import Recipe
from game.storage import results
from game.storage.results import ONE_DAY, Contest, Results
from game.storage.slot import Slot
from game.table.game import Game
from game.ui.finishing import note_old_finishes
from solver.work import finish
from tests.game.games import dealt
from tests.game.storage.test_saves import SAMPLES
from tests.game.ui.test_games import finish_by_hand
from tests.game.ui.test_never_lost import await_save, close, reopen
from tests.game.ui.test_shelf import cards, press_at_the_foot

CODE, UPRIGHT = "citrus-4-cru-1", Contest(4, False, False)


@pytest.fixture
def store(tmp_path):
    return FolderStore(tmp_path / "data")


def known(store):
    return finish(results.read_results(store))


def finished(player, seconds=0):
    player.screen.game.seconds += seconds
    finish_by_hand(player)
    player.settle()
    return " ".join(player.screen.game.remarks)


def place(player, pieces):
    for piece in pieces:
        player.drag(player.spot(piece), player.home(piece))
        player.settle()


def test_best_times_are_told_and_outlive_their_games(start, store):
    first, second, third = (start(direct=True, code=CODE) for _ in range(3))
    assert finished(first, 600) == "your best at this size"
    assert finished(second, 300).startswith("new best, was 10:")
    assert finished(third, 900).startswith("your best is 5:")
    assert finished(start(direct=True, code="citrus-4-crt-1"), 900) == "your best at this size"
    for name in finish(store.names()):
        finish(store.write(name, b"junk") if name.endswith(results.RESULT) else store.remove(name))
    for name in ("time.4-0-0.result", "time.x.result", "day.2027-13-01.result", "result", "..result"):
        finish(store.write(name, b""))
    player = start()
    assert player.screen.shelf.results.pictures == {"citrus"}
    player.press("Best times")
    best = player.screen.results.best
    assert {contest: seconds // 60 for contest, seconds in best.items()} == {UPRIGHT: 5, (4, True, False): 15}


def hinted(player, start, tmp_path):
    player.press("Hint")
    player.key(pygame.K_ESCAPE)
    return player


def watched_undone_and_reopened(player, start, tmp_path):
    player.press("Auto-solve")
    player.until(lambda: player.table.finished)
    player.settle()
    player.press("Undo")
    assert not player.table.history.auto_joins
    close(player)
    return reopen(start)


def imported(player, start, tmp_path):
    player.key(pygame.K_s, pygame.KMOD_CTRL)
    player.settle()
    return start(files=[UserFile.at(*(tmp_path / "downloads").iterdir())])


@pytest.mark.parametrize("spoil", [hinted, watched_undone_and_reopened, imported])
def test_a_time_that_is_not_the_players_own_is_no_record(start, store, tmp_path, spoil):
    player = spoil(start(direct=True, code=CODE), start, tmp_path)
    assert known(store).pictures == set()
    assert finished(player) == ""
    assert (known(store).best, known(store).pictures) == ({}, {"citrus"})


def test_a_game_resumed_is_timed_but_only_at_its_first_finish(start, store):
    player = start(direct=True, code=CODE)
    player.make(player.open_fits()[0])
    close(player)
    player = reopen(start)
    assert finished(player)
    player.press("Undo")
    player.press("Redo")
    player.settle()
    assert (player.table.finished, player.screen.game.remarks) == (True, [])
    assert list(known(store).best) == [UPRIGHT]


def test_each_day_has_its_own_picture_and_each_family_goes_through_its_palettes():
    dates = [today() - number * ONE_DAY for number in range(60)]
    recipes = [daily(day) for day in dates]
    assert [day_of(Recipe.from_code(recipe.code)) for recipe in recipes] == dates
    for family in SURPRISES:
        seeds = [recipe.seed for recipe in recipes if recipe.gallery == family]
        assert all(len({seed % count for seed in seeds}) == count for count in range(3, 7))
    assert day_of(daily(today() + ONE_DAY)) is day_of(Recipe("reef", seed=2**62)) is None
    assert daily(datetime.date(2027, 1, 2)).code == "glass-150-sjrt-73998"


@pytest.mark.parametrize(("ago", "streak"), [((), 0), ((0, 1, 3), 2), ((1, 2), 2), ((2, 3), 0)])
def test_a_streak_waits_for_today(ago, streak):
    names = [f"day.{today() - number * ONE_DAY}.result" for number in ago]
    assert Results(names).streak(today()) == streak


def test_a_past_day_is_played_from_the_calendar_and_mends_the_streak(start, store, monkeypatch):
    monkeypatch.setattr(days, "WEEK", [(4, "squares")] * 7)
    yesterday = today() - ONE_DAY
    finish(results.note_day(store, yesterday - ONE_DAY))
    player = start()
    player.press("Calendar")
    assert not player.app.kit.named(str(today() + ONE_DAY))
    if yesterday.month != today().month:
        player.press("The month before")
    player.press(str(yesterday))
    assert player.screen.game.title == f"Daily puzzle, {yesterday.day} {yesterday:%B}"
    assert finished(player).endswith("2-day streak")


def test_a_game_finished_in_the_released_version_marks_its_picture(start, store, tmp_path):
    shutil.copytree(SAMPLES / "version-1-store", tmp_path / "data")
    (saved,) = (each for each in start().screen.saved if each.summary["finished"])
    saved.summary |= {"code": CODE, "auto_joins": 0}
    finish(note_old_finishes(store, [saved], set()))
    assert known(store).pictures == {"citrus"}


def test_nothing_gives_a_mystery_away_until_its_end(start, store):
    player = start(direct=True, code="mystery-4-cru-32")
    family, _ = painting_of("mystery", 32)
    assert (player.screen.game.title, player.table.puzzle.code) == ("Mystery puzzle", "mystery-4-cru-32")
    player.make(player.open_fits()[0])
    await_save(player)
    assert [card.picture for card in cards(start())] == [None]
    player = reopen(start)
    showing = {"Picture", "Ghost picture", "Save the picture"}
    assert not showing & player.screen.commands.offered().keys()
    finished(player)
    assert showing <= player.screen.commands.offered().keys()
    player.press("New puzzle")
    assert cards(player, finished=True)[0].picture
    assert known(store).pictures == {family}


def test_a_child_plays_on_and_only_a_half_done_puzzle_stays(start, store):
    player = start((390, 844))
    player.press("For children")
    player.press("4 pieces")
    families = []
    for _ in range(3):
        families.append(player.table.puzzle.code.partition("-")[0])
        player.settle()
        place(player, range(4))
        await_save(player)
        player.press("Another")
    assert set(families) <= {"farm", "jungle", "traffic"}
    assert all(map(str.__ne__, families, families[1:]))
    player.settle()
    place(player, [0])
    player.press("All puzzles")
    player.press("For children")
    player.press("9 pieces")
    player.settle()
    player.drag(player.spot(0), player.spot(0) + 5)
    player.press("All puzzles")
    (card,) = cards(player) + cards(player, finished=True)
    assert card.detail == "4 pieces"
    player.press(card.name)
    assert player.screen.game.for_child
    assert player.table.locked.sum() == 1
    assert known(store).best == {}


def test_the_start_screen_frees_the_last_picture(start, monkeypatch):
    monkeypatch.undo()  # the real collector
    player = start(direct=True, code=CODE)
    picture = weakref.ref(player.table.puzzle.art.picture)
    player.press("All puzzles")
    assert picture() is None


def test_new_puzzles_stay_in_sight_of_200_saved_games(start, store, tmp_path):
    slot = Slot(store)
    finish(slot.save(Game(dealt(4), "Kept", 61)))
    for path in list((tmp_path / "data").iterdir()):
        for number in range(199):
            shutil.copy(path, path.with_name(f"{number}{path.name}"))
    for size in ((844, 390), (1280, 720), (390, 844)):
        player = start(size)
        kit = player.app.kit
        assert kit.window.contains(kit.named("Daily").rect)
        assert kit.window.contains(kit.named(cards(player)[0].name).rect)
    assert cards(player)[0].detail == "4 pieces · 1:01"
    player.app.prefer(clock=False)
    assert cards(player)[0].detail == "4 pieces"
    player.press("All of Continue")
    assert sum(bool(kit.named(card.name)) for card in cards(player)) == 200
    press_at_the_foot(player, "Credits")
