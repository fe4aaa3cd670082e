import random

import numpy as np
import pytest

import solver
from solver.teeth import files
from solver.work import InputError, finish

TEETH = "^_ __ __ v^\n__ _v __ __\n"
COLOURS = "2 2\n0 0 1 2\n0 0 2 3\n0 0 3 4\n0 0 4 1\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "pièces 1.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return finish(files.read_puzzle(path))

    return read


def test_a_written_puzzle_reads_back(tmp_path):
    for teeth in (1, 7, 32):
        profiles = solver.generate(30, teeth, "ragged").profiles
        files.write_puzzle(tmp_path / "p", profiles)
        assert np.array_equal(finish(files.read_puzzle(tmp_path / "p")), profiles)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.upper().rstrip(),
        lambda text: text.replace(" ", "\t").replace("\n", " \n\n  "),
        lambda text: ";;;\n" + text.replace(" ", ";").replace("\n", ";\n"),
        lambda text: '"' + text.replace(" ", '","').replace("\n", '"\n"') + '"',
        lambda text: "Puzzle 12\nExported 2024-03-01\n\n" + text,
        lambda text: "sep=;\nTop;Right;Bottom;Left\n" + text.replace(" ", ";"),
        lambda text: ("# café\n" + text.replace("\n", " # note\n")).encode("cp1252"),
    ],
)
def test_files_as_people_save_them(read, save):
    assert read(save(TEETH)).tolist() == [
        [[1, 0], [0, 0], [0, 0], [-1, 1]],
        [[0, 0], [0, -1], [0, 0], [0, 0]],
    ]
    assert read(save(COLOURS)).tolist() == [[0, 0, 1, 2], [0, 0, 2, 3], [0, 0, 3, 4], [0, 0, 4, 1]]


def test_a_tooth_or_a_side_may_be_unknown(read, tmp_path):
    pieces = read("Whose puzzle ?\n? ? ? ?\n? ^? ?? _v\n")
    assert np.where(pieces == solver.UNKNOWN, 5, pieces).tolist() == [
        [[5, 5]] * 4,
        [[5, 5], [1, 5], [5, 5], [0, -1]],
    ]
    files.write_puzzle(tmp_path / "p", pieces)
    assert np.array_equal(finish(files.read_puzzle(tmp_path / "p")), pieces)
    for colours in ["? 0 1 2", "? ? ? ?\n0 0 1 2", "0 0 1 2\n? ? ? ?"]:
        with pytest.raises(InputError, match="colour"):
            read(colours)


def test_a_header_that_names_the_sides_chooses_the_columns(read):
    assert read("Piece,North,South,West,East\n7,1.0,3.0,4.0,2.0").tolist() == [[1, 2, 3, 4]]
    assert read("left top right bottom note\n^ v _ ^ checked").tolist() == [[[-1], [0], [1], [1]]]


@pytest.mark.parametrize("board", ["", "2", "2x2", "2 × 2"])
def test_the_board_line_has_several_forms(read, board):
    assert np.array_equal(read(board + COLOURS[3:]), read(COLOURS))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no pieces"),
        ("# only this\n3 3\n", "no pieces"),
        (TEETH[:-4], "line 2 has 3 sides"),
        (TEETH[:-2], "line 2 has a side with 1 teeth"),
        (TEETH + "1 2 3 4", "line 3 has '1'"),
        (COLOURS[:-8], "2 by 2 but holds 3 pieces"),
        (COLOURS.replace("0 0 4", "0 5 4"), "border"),
        (COLOURS + "5 0 0 1 2", "line 6 has 5 numbers"),
        ("0 0 1 -2", "'-2'"),
        ("0 0 1 " + "9" * 30, "not a colour number"),
        ("^_ _x __ x^\n" + TEETH, "line 1 has '_x'"),
        ("0,0,1,2\n#VALUE!,0,2,1", "line 2 has '#value!'"),
        ("id n e s w\n1 0 0 1 2\n2 0 2 1", "line 3 has 4 fields, but the header has 5"),
        (",top,right,bottom,left\n0,0,0,1,2", "line 2 has 5 numbers"),
        ("O 0 1 2\n0 0 2 1", "line 1 has 'o'"),
        ("words\n" * 100, "line 51 has 'words'"),
        (" ".join(["^" * 33] * 4), "limit of 32"),
        ("^" * 20_000, "longer than"),
        (COLOURS.encode("utf-16"), "UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"pièces 1\.txt: .*{cause}"):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_PIECES"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 3)
    with pytest.raises(InputError, match="limit"):
        read(COLOURS)


def test_a_damaged_file_is_solved_or_refused_in_one_line(read):
    chance = random.Random(0)
    messages, verdicts = [], []
    for _ in range(400):
        content = bytearray(chance.choice([TEETH, COLOURS]).encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 2)] = chance.choice(
                [chance.randbytes(1), bytes([chance.choice(b"019^v_ \n\r#x")])]
            )
        try:
            pieces = read(bytes(content))
        except InputError as error:
            messages.append(str(error))
        else:
            verdicts.append(
                finish((solver.solving if pieces.ndim == 3 else solver.solving_colours)(pieces)).verdict
            )
    assert all(message.isprintable() for message in messages)
    assert len(messages) > 100
    assert {"solved", "impossible"} <= set(verdicts)
