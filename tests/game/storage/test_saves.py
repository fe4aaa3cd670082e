"""The saved-game format: whole when sound, and refused in one line when not."""

import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from game.storage import archive, jpegs
from game.storage.saves import VERSION, export_game, import_game
from game.table.game import Game
from solver.work import InputError, finish
from tests.game.games import dealt, shows_the_picture, state
from tests.game.table.test_rules import auto_solve

SAMPLES = Path(__file__).parent / "samples"


def load(data):
    return finish(import_game("mine.jagsaw", data))


def repacked(data, changes, compression=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression, compresslevel=1) as packed:
        for name, content in (finish(archive.unpack(data)) | changes).items():
            packed.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def saved():
    table = dealt()
    table.join(0)
    return finish(export_game(Game(table)))


def test_a_game_comes_back_with_its_history():
    table = dealt(30, fiendish=True, cut="classic")
    begun = state(table)
    table.carry([1, 2], 3, 90, tray=1)
    auto_solve(table)
    table.undo()
    game = load(finish(export_game(Game(table, "Mine", 61.5, 2, {1: "Sky"}, (1, 2, 30)))))
    assert (game.title, game.seconds, game.hints, game.trays, game.view) == (
        "Mine",
        61.5,
        2,
        {1: "Sky"},
        (1, 2, 30),
    )
    assert state(game.table) == state(table)
    game.table.redo()
    assert game.table.finished
    game.table.undo()
    game.table.undo()
    assert state(game.table) == begun


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@pytest.mark.parametrize(("kind", "pieces", "groups"), [("teeth", 12, 9), ("photos", 6, 4)])
def test_released_formats_still_open_and_can_be_finished(version, kind, pieces, groups):
    game = load((SAMPLES / f"version-{version}-{kind}.jagsaw").read_bytes())
    assert (game.table.puzzle.count, game.table.group_count, game.hints) == (pieces, groups, pieces - groups)
    auto_solve(game.table)
    assert game.table.finished
    assert shows_the_picture(game.table)


def test_a_saved_game_of_polygons_still_opens_and_can_be_finished():
    table = load((SAMPLES / "version-2-polygons.jagsaw").read_bytes()).table
    assert (table.puzzle.count, table.group_count) == (12, 11)
    auto_solve(table)
    assert shows_the_picture(table)


def test_a_save_that_was_zipped_again_opens(saved):
    assert load(repacked(saved, {}, zipfile.ZIP_DEFLATED)).table.group_count == 11


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "cut off"),
        (lambda data: data[:-40], "cut off"),
        (lambda data: repacked(data, {"game.json": json.dumps({"version": VERSION + 1})}), "newer Jagsaw"),
        (lambda data: repacked(data, {"../../profile": b"x"}), "outside itself"),
        (lambda data: repacked(data, {"game.json": b"[" * 60_000}), "not JSON"),
        (lambda data: repacked(data, {"moves.bin": b""}), "moves are missing"),
        (lambda data: repacked(data, {"zeros": bytes(2 << 20)}, zipfile.ZIP_DEFLATED), "unpacks to more"),
    ],
)
def test_a_bad_save_is_refused_by_name_and_cause(saved, spoil, cause, monkeypatch):
    data = spoil(saved)
    monkeypatch.setattr(archive, "MOST_BYTES", 1 << 20)
    with pytest.raises(InputError, match=rf"^mine\.jagsaw .*{cause}.*$"):
        load(data)


@pytest.mark.parametrize("name", ["version-1-teeth", "version-1-photos", "version-2-polygons"])
def test_mangled_saves_open_or_are_refused(name):
    data, chance, refused = (SAMPLES / f"{name}.jagsaw").read_bytes(), random.Random(0), 0
    members = finish(archive.unpack(data))

    def mangled(content):
        content = bytearray(content)
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(content))
            content[start : start + chance.choice([0, 1, 1, 1, 1, 9])] = chance.choice(
                [b"9", b"\xff", b"\x7f", b"-"]
            )
        return bytes(content)

    for attempt in range(300):
        member = chance.choice([name for name in members if members[name]])
        try:
            table = load(
                repacked(data, {member: mangled(members[member])}) if attempt % 4 else mangled(data)
            ).table
            assert (table.group[table.group] == table.group).all()
        except InputError:
            refused += 1
    assert 100 < refused < 300


@pytest.mark.parametrize("size", [(3, 5), (2001, 777)])
def test_a_jpeg_made_in_bands_equals_one_made_whole(size):
    picture = Image.effect_mandelbrot(size, (-2, -1, 1, 1), 20).convert("RGB")
    whole = jpegs.from_jpeg(jpegs.to_jpeg(picture, jpegs.BAND_QUALITY))
    assert jpegs.from_jpeg(finish(jpegs.large_jpeg(picture))).tobytes() == whole.tobytes()
