"""The desktop's window, drops, dialog and downloads."""

import time

import pygame
import pytest
from pygame.event import Event

from game.host.base import FILES, NOTICE, TEXT
from game.host.desktop import DesktopHost
from solver.work import InputError, finish


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    host = DesktopHost((640, 480), tmp_path / "data")
    host.downloads = tmp_path / "Downloads"
    host.events()
    yield host
    host.window.destroy()


def of_type(host, kind):
    return [event for event in host.events() if event.type == kind]


def test_files_dropped_together_arrive_together_even_across_frames(host):
    pygame.event.post(Event(pygame.DROPBEGIN))
    pygame.event.post(Event(pygame.DROPFILE, file="photos/one.jpg"))
    assert not of_type(host, FILES)
    pygame.event.post(Event(pygame.DROPFILE, file="photos/two.jpg"))
    pygame.event.post(Event(pygame.DROPCOMPLETE))
    [event] = of_type(host, FILES)
    assert [file.name for file in event.files] == ["one.jpg", "two.jpg"]


def test_the_screen_follows_the_window(host):
    host.window.size = (900, 500)
    host.events()
    assert host.screen.get_size() == (900, 500)


def test_input_that_ends_an_idle_wait_is_not_lost(host):
    pygame.event.post(Event(pygame.KEYDOWN, key=pygame.K_h))
    finish(host.next_frame(idle=True).__await__())
    assert [event.key for event in of_type(host, pygame.KEYDOWN)] == [pygame.K_h]


def test_a_field_takes_typing_backspace_and_paste_and_passes_on_enter(host):
    def press(key, mod=0):
        pygame.event.post(Event(pygame.KEYDOWN, key=key, mod=mod))

    assert host.copy_text("two\r\nlines")
    host.edit_text("a", pygame.FRect(10, 10, 200, 44))
    press(pygame.K_h)
    pygame.event.post(Event(pygame.TEXTINPUT, text="日本"))
    press(pygame.K_BACKSPACE)
    press(pygame.K_v, pygame.KMOD_LCTRL)
    press(pygame.K_KP_ENTER)
    *changes, enter = [event for event in host.events() if event.type in (TEXT, pygame.KEYDOWN)]
    assert [event.text for event in changes] == ["a日本", "a日", "a日two lines"]
    assert enter.key == pygame.K_RETURN
    host.edit_text(None)
    press(pygame.K_BACKSPACE)
    assert of_type(host, pygame.KEYDOWN)


def test_a_swipe_pans_and_a_wheel_or_a_pinch_does_not(host):
    def pan(x, y, mods=0):
        pygame.key.set_mods(mods)
        pygame.event.post(Event(pygame.MOUSEWHEEL, precise_x=x, precise_y=y))
        return of_type(host, pygame.MOUSEWHEEL)[0].pan

    assert pan(0, -2.0) is None
    assert pan(0, 0.3, pygame.KMOD_LCTRL) is None
    shift = pan(0.2, 0.3)
    assert shift.real < 0 < shift.imag
    assert pan(0, 1.0).imag > 0  # a whole notch in the middle of a swipe


def test_an_offered_file_replaces_nothing_and_stays_in_downloads(host):
    host.offer_file("../fig.png", b"first")
    host.offer_file("../fig.png", b"second")
    kept = {path.name: path.read_bytes() for path in host.downloads.iterdir()}
    assert kept == {"..-fig.png": b"first", "..-fig (2).png": b"second"}
    assert "fig (2).png" in of_type(host, NOTICE)[1].text


def test_a_download_that_fails_says_so(host):
    host.downloads.touch()
    host.offer_file("fig.png", b"picture")
    assert of_type(host, NOTICE)[0].text.startswith("Could not save fig.png")


def test_pictures_are_read_as_work(host):
    assert finish(host.read_picture(finish(host.asset_file("gallery/fig.jpg")), 256)).width == 256
    with pytest.raises(InputError, match=r"gallery\.json is not a"):
        finish(host.read_picture(finish(host.asset_file("gallery/gallery.json")), 256))


@pytest.mark.parametrize(
    ("library", "kind", "words"),
    [
        ("def open_file(title, multiple): return ['12:00 osascript[7] log', 'é 1.jpg']", FILES, "é 1.jpg"),
        ("raise ImportError", NOTICE, "Drop your file"),
    ],
)
def test_the_dialog_answers_later(host, tmp_path, monkeypatch, library, kind, words):
    (tmp_path / "xdialog.py").write_text(library, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "é 1.jpg").touch()
    host.choose_files()
    end = time.monotonic() + 20
    while not (answers := of_type(host, kind)) and time.monotonic() < end:
        time.sleep(0.01)
    assert words in str(answers[0].dict)
    assert "osascript" not in str(answers[0].dict)
