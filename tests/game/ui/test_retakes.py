"""A photo that is taken again, from the review to the game."""

from PIL import Image, ImageFilter

from tests.game.ui.test_photos import photos, spot_of  # noqa: F401


def test_a_retaken_photo_adds_no_pieces(start, photos, tmp_path):  # noqa: F811
    paths, _ = photos
    Image.open(paths[0]).rotate(180).filter(ImageFilter.GaussianBlur(1.5)).save(tmp_path / "again.jpg")
    player = start()
    player.drop_files(*paths, tmp_path / "again.jpg")
    review = player.screen.review
    sharp, _, blurred = review.shots
    assert (review.count, review.repeats) == (12, set(blurred.pieces))
    assert {review.numbers[view] for view in blurred.pieces} == {review.numbers[v] for v in sharp.pieces}

    player.press("Next photo")
    player.click(spot_of(player, sharp.pieces[0]))  # its other view steps in
    assert (review.count, len(review.repeats)) == (12, 5)
    player.press("Remove this photo")
    player.settle()
    assert (review.count, review.repeats) == (12, set())
    player.press("Put the photo back")
    player.press("Play")
    assert player.table.puzzle.count == 12
    assert player.table.puzzle.source.complete
    assert "dealt once" in player.app.notice.text
