"""`jagsaw scan`, the example in its manual, and the benchmark that judges it."""

import json
import re
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageOps

from benchmarks.photos import Result, agreement, misfit
from game.cli import main
from solver.photo.render import Scene, grid_cut, photograph

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def rendering():
    with Image.open(ROOT / "assets" / "gallery" / "drum.jpg") as picture:
        return photograph(picture, grid_cut(2, 3), Scene(side=80))


def test_scan_writes_json_a_picture_and_a_guide(rendering, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rendering.photos[0].save("my pieces.png")
    assert main(["scan", "my pieces.png", "--json", "a.json", "--picture", "a.png", "--guide", "b.jpg"]) == 0
    assert capsys.readouterr().out == "Found 6 pieces in 1 photo.\nComplete: 2 rows of 3.\n"
    document = json.loads(Path("a.json").read_text())
    assert document["complete"]
    assert document["cut_off"] == []
    pieces = sorted(document["pieces"], key=lambda piece: piece["cell"])
    numbers = [rendering.identify(piece["photo"], np.array(piece["outline"])) for piece in pieces]
    assert numbers in ([0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0])
    assert all(piece["group"] == 0 and len(piece["placed"]) == len(piece["outline"]) for piece in pieces)
    assert max(misfit([np.array(piece["placed"]) for piece in pieces])) < 0.01
    with Image.open("a.png") as picture, Image.open("b.jpg") as guide:
        assert picture.width / picture.height == pytest.approx(1.5, abs=0.02)
        assert guide.width > guide.height > 500


def test_pieces_cut_out_on_transparency_scan_in_the_files_own_pixels(rendering, tmp_path):
    photo = rendering.photos[0].convert("RGBA")
    mask = Image.new("L", photo.size)
    for laid in rendering.laid:
        ImageDraw.Draw(mask).polygon(laid.outline.ravel().tolist(), 255)
    photo.putalpha(mask)
    photo.save(tmp_path / "cut-out.png")
    assert main(["scan", str(tmp_path / "cut-out.png"), "--json", str(tmp_path / "a.json")]) == 0
    document = json.loads((tmp_path / "a.json").read_text())
    assert document["complete"]
    assert {rendering.identify(0, np.array(piece["outline"])) for piece in document["pieces"]} == {*range(6)}


def test_scan_reports_a_piece_that_the_frame_cuts(rendering, tmp_path, capsys):
    photo = rendering.photos[0]
    right = max(laid.outline[:, 0].mean() for laid in rendering.laid)
    photo.crop((0, 0, int(right) + 20, photo.height)).save(tmp_path / "cut.png")
    assert main(["scan", str(tmp_path / "cut.png")]) == 0
    output = capsys.readouterr().out
    assert re.search(r"cut.png: left out \d pieces? cut off", output)
    assert "Not complete" in output


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "No pieces found"), (["--picture", "out.xyz"], "out.xyz"), (["absent.jpg"], "absent.jpg")],
)
def test_scan_refuses_in_one_line(options, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (120, 90), "grey").save("bare.png")
    assert main(["scan", "bare.png", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_the_manuals_example_runs(rendering, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rendering.photos[0].save("pieces.jpg", quality=95)
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "photo-solver.md").read_text("utf-8"), re.DOTALL
    )
    exec(example, {})
    assert capsys.readouterr().out.startswith("6 pieces, complete: True")
    assert Path("solved.png").exists()


def test_the_benchmarks_checks_notice_misplaced_pieces():
    cut = grid_cut(4, 5)
    right = Result(cut.outlines, np.zeros(20, int), cut.cells, True)
    mirrored = right._replace(
        placed=[line[::-1] * (-1, 1) for line in cut.outlines], cells=cut.cells * (1, -1) + (0, 4)
    )
    assert agreement(right, mirrored, mirrored=True) == 1
    assert agreement(right, right._replace(cells=np.roll(cut.cells, 7, axis=0)), mirrored=False) < 0.7
    assert max(misfit(cut.outlines)) < 0.005
    overlap, gaps, worst = misfit([line + (number == 7) * 0.8 for number, line in enumerate(cut.outlines)])
    assert min(overlap, gaps) > 0.03
    assert worst > 0.5


def test_scan_lists_a_piece_seen_twice_once(rendering, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rendering.photos[0].save("a.png")
    rendering.photos[0].rotate(180).save("b.png")
    assert main(["scan", "a.png", "b.png", "--json", "a.json", "--guide", "a.jpg"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Found 6 pieces in 2 photos.",
        "Seen in more than one photo, and counted once: 6 pieces.",
        "Complete: 2 rows of 3.",
    ]
    for piece in json.loads(Path("a.json").read_text())["pieces"]:
        (other,) = piece["sightings"]
        assert {piece["photo"], other["photo"]} == {0, 1}
        middles = np.mean(piece["outline"], axis=0) + np.mean(other["outline"], axis=0)
        assert middles == pytest.approx(rendering.photos[0].size, abs=2)


def test_turn_turns_the_cells_and_the_picture(rendering, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rendering.photos[0].save("a.png")
    assert main(["scan", "a.png", "--turn", "90", "--picture", "b.png"]) == 0
    assert "Complete: 3 rows of 2." in capsys.readouterr().out
    with Image.open("b.png") as picture:
        assert picture.height > picture.width


def test_a_pdf_guide_names_its_photos_and_gives_places_and_guesses(rendering, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo = rendering.photos[0].copy()
    photo.save("whole (1).png")
    for laid in rendering.laid[:4]:
        low, high = laid.outline.min(axis=0) - 8, laid.outline.max(axis=0) + 8
        photo.paste(photo.getpixel((2, 2)), (*low.astype(int), *high.astype(int)))
    photo.save("two.png")

    def pages(name):
        assert main(["scan", name, "--guide", "guide.pdf", "--json", "a.json"]) == 0
        document = pypdfium2.PdfDocument(Path("guide.pdf").read_bytes())
        return [page.get_textpage().get_text_range() for page in document]

    solution, marked = pages("whole (1).png")
    assert "Photo 1: whole (1).png" in marked
    for number, piece in enumerate(json.loads(Path("a.json").read_text())["pieces"], 1):
        place = f"{piece['cell'][0] + 1}·{piece['cell'][1] + 1}"
        assert re.search(rf"{place}\s+{number} \(1\)", solution)
        assert re.search(rf"{place}\s+{number}\b", marked)

    _, guesses = pages("two.png")  # and Jagsaw may replace its own guide
    assert re.search(r"Guesses.*1 \(1\).*2 \(1\)", guesses, re.DOTALL)
    assert {
        guess["piece"] + guess["mate"] for guess in json.loads(Path("a.json").read_text())["guesses"]
    } == {1}


def test_a_pdf_guide_names_photos_in_other_scripts(rendering, tmp_path):
    heads = []
    for name in ("шкаф.png", "юбка.png"):  # as boxes, they would look alike
        rendering.photos[0].save(tmp_path / name)
        assert main(["scan", str(tmp_path / name), "--guide", str(tmp_path / "guide.pdf")]) == 0
        heads.append(pypdfium2.PdfDocument((tmp_path / "guide.pdf").read_bytes())[1].render().to_numpy()[:60])
    assert (heads[0] != heads[1]).any()


def test_the_box_places_each_piece_and_is_never_overwritten(rendering, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rendering.photos[0].save("pieces.png")
    with Image.open(ROOT / "assets" / "gallery" / "drum.jpg") as picture:
        ImageOps.fit(picture, (600, 400)).save("box.png")
    assert main(["scan", "pieces.png", "--box", "box.png", "--picture", "box.png"]) == 2
    assert main(["scan", "pieces.png", "--box", "box.png", "--json", "a.json", "--guide", "a.pdf"]) == 0
    assert "On the box: 6 of 6 pieces for certain" in capsys.readouterr().out
    for piece in json.loads(Path("a.json").read_text())["pieces"]:
        row, column = divmod(rendering.identify(0, np.array(piece["outline"])), 3)
        assert piece["box"]["at"] == pytest.approx([200 * column + 100, 200 * row + 100], abs=30)
        assert (piece["cell"], piece["gap"]) == ([row, column], None)
