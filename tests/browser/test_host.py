"""The browser's host by itself: its screen, pictures and store."""

import io
import zlib

import numpy as np
import pytest
from PIL import Image

from game.host.pictures import open_picture
from tests.browser.moves import read_picture
from tests.browser.stripes import assert_no_moire, fine_stripes
from tests.game.host.flags import (
    ORIENTATION,
    SPACES,
    STORED_AS,
    assert_flag,
    assert_flag_in_light,
    claiming_png,
    cut_out,
    encoded_flag,
    flag,
    save,
    swapped_profile,
    tagged_avif,
)

FIRST_DOWNLOAD_BYTES = 2_500_000


@pytest.fixture(scope="module")
def tab(visit):
    with visit(device_scale_factor=1.5) as tab:
        yield tab


def test_a_shrunk_picture_is_the_desktops_with_no_moire(tab, tmp_path):
    path = save(fine_stripes(), tmp_path / "stripes.png", "PNG")
    assert_no_moire(read_picture(tab, path, 400), path)


def test_the_first_download_is_small(tab):
    assert 100_000 < tab.downloaded() <= FIRST_DOWNLOAD_BYTES


@pytest.mark.parametrize("size", [(1000, 600), (600, 1000)])
def test_the_page_shows_the_screen_pixel_for_pixel_at_any_size(tab, size):
    pixels = [side * 3 // 2 for side in size]
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    tab.until(f"list(app.host.screen.get_size()) == {pixels} and app.host.scale == 1.5")
    tab.until("app.idle")
    shown = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    drawn = tab.python("import pygame, zlib\nzlib.crc32(pygame.image.tobytes(app.host.screen, 'RGB'))")
    assert list(shown.size) == pixels
    assert shown.getcolors(10) is None
    assert zlib.crc32(shown.tobytes()) == drawn


def test_the_browser_keeps_its_menu_and_its_zoom_to_itself(tab):
    tab.page.evaluate("""() => {
        window.prevented = []
        for (const type of ["contextmenu", "wheel"])
            addEventListener(type, e => prevented.push(e.defaultPrevented))
    }""")
    tab.page.mouse.click(3, 3, button="right")
    tab.page.keyboard.down("Control")
    tab.page.mouse.wheel(0, -100)
    tab.page.keyboard.up("Control")
    tab.page.wait_for_function("prevented.length == 2")
    assert tab.page.evaluate("prevented") == [True, True]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF"])
def test_pictures_open_whatever_their_name(tab, tmp_path, kind):
    assert_flag(read_picture(tab, save(flag(), tmp_path / "Été à la mer.TXT", kind)))


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG", "AVIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_photos_come_out_upright_and_small_enough(tab, tmp_path, orientation, kind):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    stored = flag((960, 640)).transpose(STORED_AS[orientation])
    assert_flag(read_picture(tab, save(stored, tmp_path / "a.jpg", kind, exif=exif), 96))


def test_colours_come_out_as_on_the_desktop(tab, tmp_path):
    stored = Image.merge("RGB", flag().split()[::-1])
    assert_flag(read_picture(tab, save(stored, tmp_path / "a.jpg", "JPEG", icc_profile=swapped_profile())))
    assert_flag(read_picture(tab, save(flag().convert("CMYK"), tmp_path / "a.jpg", "JPEG")))


@pytest.mark.parametrize("space", SPACES)
def test_wide_gamut_and_hdr_come_out_in_srgb(tab, tmp_path, space):
    assert_flag_in_light(read_picture(tab, tagged_avif(tmp_path / "a.avif", encoded_flag(space), space)))


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_broken_exif_is_ignored(tab, tmp_path, kind):
    assert_flag(read_picture(tab, save(flag(), tmp_path / "photo", kind, exif=b"Exif\0\0MM\0*\0\0")))


def test_a_cut_out_gets_the_desktops_backdrop(tab, tmp_path):
    path = save(cut_out("white"), tmp_path / "a.png", "PNG")
    assert np.abs(np.asarray(read_picture(tab, path), int) - open_picture(path)).max() <= 2


def test_a_sound_has_its_length_and_so_its_pitch(tab):
    seconds = tab.python(
        "from game.view import sounds\nsounds.open_mixer()\nsounds._sound('hint').get_length()"
    )
    assert seconds == pytest.approx(0.51, abs=0.01)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("words"), "is not a JPEG"),
        (
            lambda path: path.write_bytes(save(flag((900, 600)), path, "JPEG").read_bytes()[:3000]),
            "is damaged",
        ),
        (lambda path: claiming_png(path, 16_000), "has more than the limit of 250 megapixels"),
        (lambda path: save(flag(), path, "HEIF"), "is a HEIC picture, which this browser cannot open"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tab, tmp_path, make, cause):
    make(tmp_path / "bad.jpg")
    with pytest.raises(RuntimeError, match=f"InputError: bad.jpg {cause}"):
        read_picture(tab, tmp_path / "bad.jpg")


def test_a_gallery_picture_that_does_not_arrive_can_be_tried_again(tab):
    tab.page.route("**/drum.jpg", lambda route: route.abort(), times=1)
    with pytest.raises(RuntimeError, match=r"InputError: drum\.jpg could not be downloaded"):
        tab.finish("app.host.asset_file('gallery/drum.jpg')")
    tab.finish("app.host.asset_file('gallery/drum.jpg')")
    assert tab.python("outcome.path.read_bytes()[:2].hex()") == "ffd8"


def test_full_storage_keeps_the_older_record(tab):
    devtools = tab.page.context.new_cdp_session(tab.page)
    origin = tab.page.evaluate("location.origin")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1_000_000})
    tab.finish("app.host.store.write('é', b'old')")
    with pytest.raises(RuntimeError, match="StorageError: Could not save: this browser's storage is full"):
        tab.finish("app.host.store.write('é', __import__('random').randbytes(3_000_000))")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    tab.finish("app.host.store.read('é')")
    assert tab.python("outcome.decode()") == "old"

    tab.finish("app.host.store.remove('é')")
    tab.finish("app.host.store.names()")
    assert "é" not in tab.python("outcome")
