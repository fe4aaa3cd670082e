"""The game's few sounds, made from decaying sine waves."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pygame

RATE, CHANNELS = 22050, 2

# Each partial is (start in seconds, pitch in Hz, decay time in seconds, loudness).
_BELLS = [(0.11 * beat, pitch, 0.42, 0.13) for beat, pitch in enumerate((523.3, 659.3, 784.0, 1046.5))]
_PARTIALS: dict[str, Sequence[tuple[float, float, float, float]]] = {
    "snap": [
        (0, 1900, 0.004, 0.25),
        (0, 3300, 0.002, 0.15),
        (0.012, 820, 0.009, 0.3),
        (0.012, 260, 0.018, 0.25),
    ],
    "drop": [(0, 190, 0.014, 0.12), (0, 430, 0.006, 0.06)],
    "turn": [(0, 1250, 0.003, 0.05)],
    "hint": [(0, 880, 0.07, 0.07), (0.06, 1318.5, 0.09, 0.06)],
    "finish": _BELLS + [(start, 2 * pitch, 0.15, 0.035) for start, pitch, _, _ in _BELLS],
}


def play(name: str) -> None:
    if open_mixer():
        _sound(name).play()


@cache
def open_mixer() -> bool:
    try:
        pygame.mixer.init(RATE, -16, CHANNELS, 512, allowedchanges=0)
    except pygame.error:
        return False  # no sound card: play on in silence
    return True


@cache
def _sound(name: str) -> pygame.mixer.Sound:
    partials = _PARTIALS[name]
    # A browser keeps to its own format, whatever we ask for.
    rate, bits, channels = pygame.mixer.get_init() or (RATE, -16, CHANNELS)
    wave = np.zeros(int(rate * max(start + 5 * decay for start, _, decay, _ in partials)), np.float32)
    for start, pitch, decay, loudness in partials:
        ringing = wave[int(start * rate) :]
        seconds = np.arange(len(ringing), dtype=np.float32) / rate
        ringing += loudness * np.sin(2 * np.pi * pitch * seconds) * np.exp(-seconds / decay)
    samples = wave.clip(-1, 1) if abs(bits) == 32 else (wave.clip(-1, 1) * 32767).astype(np.int16)
    return pygame.mixer.Sound(buffer=np.repeat(samples, channels).tobytes())
