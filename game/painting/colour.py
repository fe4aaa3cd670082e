"""Colours are arrays whose last axis is red, green and blue, from 0 to 255. All functions broadcast."""

from typing import Any, TypeAlias

import numpy as np

Colour: TypeAlias = Any  # one colour, or an array of them


def palette(codes: str) -> Colour:
    """Colours from hexadecimal codes with spaces between them."""
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3).astype(float)


def rgb(code: str) -> Colour:
    return palette(code)[0]


WHITE, CREAM, INK, GOLD = palette("ffffff fff8e7 1d1a33 f2c65c")
RAINBOW = palette("e63946 f77f2e fcc62e 7cc243 17a89a 2a86d6 6a4fc4 e2559f")
_SHADOW = np.array([0.84, 0.92, 0.7])  # shade keeps some blue, as it does under a sky


def mix(first: Colour, second: Colour, share: Any) -> Colour:
    return first + (second - first) * np.asarray(share)[..., None]


def darker(colour: Colour, share: Any) -> Colour:
    """And richer, so that yellow deepens to amber and not to olive."""
    share = np.asarray(share)[..., None]
    weakness = 1 - colour / (colour.max(-1, keepdims=True) + 1)
    return colour * (1 - share * _SHADOW) * (1 - 0.8 * share * weakness)


def lighter(colour: Colour, share: Any) -> Colour:
    return mix(colour, CREAM, share)


def toned(colour: Colour, tone: Any) -> Colour:
    """Lighter for tones up to 1, and darker for tones down to -1."""
    return darker(lighter(colour, np.maximum(tone, 0)), np.maximum(-tone, 0))


def ramp(stops: Colour, place: Any) -> Colour:
    """The colour at a place from 0 to 1 along evenly spaced stops."""
    stops = np.asarray(stops)
    along = np.clip(place, 0, 1) * (len(stops) - 1)
    below = np.minimum(along, len(stops) - 2).astype(np.intp)
    return mix(stops[below], stops[below + 1], along - below)


def brightness(colour: Colour) -> Any:
    """Luma, from 0 to 1."""
    return (colour * (0.299, 0.587, 0.114)).sum(-1) / 255
