"""Controls. Each is drawn and registered afresh on every redraw, so what is seen is what can be pressed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from game.ui.paint import LINE_HEIGHT, Lettering, Paint, Point
from game.view import theme
from game.view.surfaces import Colour

Action = Callable[[], object]
TARGET = 44  # the least size of anything that a finger must hit
MARGIN = 10  # between a floating card and the edge of its area
BESIDE = ("midtop", "midbottom", "midleft", "midright", "topleft", "topright", "bottomleft", "bottomright")
SPOTS = ("midbottom", "midtop", "bottomleft", "bottomright", "topleft", "topright")


class Control(NamedTuple):
    name: str
    rect: FRect
    action: Action | None = None
    drag: Callable[[Point, Point], object] | None = None  # called with the pointer, and how far it just moved
    tip: str = ""
    zoom: Callable[[Point, float], object] | None = None  # by the wheel or a pinch: about where, and how much
    spoken: str = ""  # for a screen reader, where the name would not do


class Command(NamedTuple):
    """Something that the player can ask for, by a button, a menu item or a key."""

    name: str
    icon: str
    action: Action | None  # None while it cannot be used
    key: str = ""
    on: bool = False
    label: str = ""  # for a button, where that differs from the name

    @property
    def caption(self) -> str:
        return self.label or self.name


class Kit(Paint):
    def __init__(self, lettering: Lettering) -> None:
        super().__init__(lettering)
        self.controls: list[Control] = []
        self.hover = self.focus = ""
        self.touch = False  # whether the last press was a finger's
        self.pointer = 0j  # in device pixels
        self.tipped = ""  # the control last pressed, which needs no more explaining
        # Like the controls, these are stated afresh by whatever draws.
        self.title = ""  # of the screen; it enters the browser's history, so it is never a file's name
        self.back: Action | None = None  # what the browser's Back does; with none, it leaves the site
        self.spoken: list[str] = []  # a screen reader hears each when it first appears

    def begin(self) -> None:
        self.controls, self.title, self.back, self.spoken = [], "", None, []
        self.drawn_size = self.target.size

    def control_at(self, point: Point) -> Control | None:
        return next(
            (control for control in reversed(self.controls) if control.rect.collidepoint(point)), None
        )

    def named(self, name: str) -> Control | None:
        return next((control for control in reversed(self.controls) if control.name == name), None)

    def move_focus(self, step: int) -> None:
        names = [control.name for control in self.controls if control.name and control.action]
        if names:
            start = names.index(self.focus) if self.focus in names else -1 if step > 0 else 0
            self.focus = names[(start + step) % len(names)]

    def shield(self, rect: FRect) -> None:
        """Keep presses from reaching what lies beneath."""
        self.controls.append(Control("", rect))

    def modal(self, dismiss: Action | None, veiled: bool = True) -> None:
        """Put everything drawn so far out of reach; a press there dismisses, as Back does."""
        if veiled:
            self.veil()
        self.controls, self.back = [Control("", self.window, dismiss)], dismiss

    def card(self, rect: FRect) -> FRect:
        self.panel(rect, theme.PANEL, 14, theme.HOVER)
        self.shield(rect)
        return rect

    def dialog(self, width: float, height: float, dismiss: Action | None) -> FRect:
        self.modal(dismiss)
        window = self.window
        rect = FRect(0, 0, min(width, window.width - 24), min(height, window.height - 16))
        rect.center = window.center
        return self.card(rect).inflate(-40, -40)

    def region(self, control: Control, radius: float = 10) -> bool:
        """Register a control that its owner draws next, and return whether the pointer is on it."""
        self.controls.append(control)
        if self.focus == control.name:
            self.panel(control.rect.inflate(4, 4), theme.WHITE, radius + 2)
        return control.name in (self.hover, self.focus)

    def button(
        self,
        name: str,
        rect: FRect,
        action: Action | None,
        icon: str = "",
        label: str | None = None,
        style: str = "raised",
        on: bool = False,
        key: str = "",
    ) -> None:
        """Disabled with no action. Styles: accent, raised, floating, flat, stacked and row."""
        label = name if label is None else label
        tip = f"{name}  ({key})" if key and style != "row" else "" if label else name
        lit = self.region(Control(name, rect, action, tip=tip)) and action is not None
        ink = theme.FAINT if action is None else theme.ACCENT if on else theme.TEXT
        if style == "accent" and action:
            ink = theme.ON_ACCENT
            self.panel(rect, theme.ACCENT_HOVER if lit else theme.ACCENT, 10)
        elif style == "floating":
            self.panel(rect, theme.HOVER if lit else theme.PANEL, 12, theme.FAINT)
        elif style in ("raised", "accent") or lit or (on and style != "row"):
            self.panel(
                rect,
                theme.HOVER if lit else theme.RAISED,
                10,
                theme.ACCENT if on and style == "raised" else None,
            )
        if style == "stacked":
            self.icon(icon, (rect.centerx, rect.centery - 8), ink)
            self.text(label, (rect.centerx, rect.centery + 14), 11, ink, "center")
            return
        bold, lead = style == "accent", 28 * bool(icon)
        room = rect.width - lead - (48 if style == "row" else 8)
        width = min(self.measure(label, 14, bold), room) + lead if label else 22
        left = rect.left + 12 if style == "row" else rect.centerx - width / 2
        if icon:
            self.icon(icon, (left + 11, rect.centery), ink, 20 if label else 22)
        if label:
            self.text(
                label, (left + lead + 4 * (style == "row"), rect.centery), 14, ink, bold=bold, width=room + 1
            )
        if on and style == "row":
            self.icon("check", (rect.right - 20, rect.centery), ink, 18)

    def command(self, command: Command, rect: FRect, style: str = "raised", labelled: bool = True) -> None:
        label = command.name if style == "row" else command.caption * labelled
        self.button(command.name, rect, command.action, command.icon, label, style, command.on, command.key)

    def commands(self, commands: Sequence[Command], row: FRect, accent: str = "", gap: float = 6) -> None:
        """A row of buttons, each as wide as its words need. In a tight row they lose their icons."""
        room = row.width - gap * (len(commands) - 1)
        if sum(self.width_of(each.caption, bool(each.icon)) - 12 for each in commands) > room:
            commands = [each._replace(icon="") for each in commands]
        needs = [self.width_of(each.caption, bool(each.icon)) for each in commands]
        left, spare = row.left, (room - sum(needs)) / len(commands)
        for command, need in zip(commands, needs, strict=True):
            cell = FRect(left, row.top, need + spare, row.height)
            self.command(command, cell, "accent" if command.name == accent else "raised")
            left = cell.right + gap

    def badge_beside(self, text: str, rect: FRect, area: FRect, avoid: list[FRect], colour: Colour) -> FRect:
        """Label a rectangle from outside it, within an area, covering as little as can be."""
        size = self.badge_size(text)
        around = rect.inflate(2 * size[0] + 6, 2 * size[1] + 6)
        places = [FRect((0, 0), size).move_to(**{spot: getattr(around, spot)}) for spot in BESIDE]
        spot = least_covering([place.clamp(area).clamp(self.window) for place in places], avoid)
        self.badge(text, spot.center, colour)
        return spot

    def width_of(self, label: str, icon: bool = True) -> float:
        return self.measure(label, 14, True) + 28 * icon + 28 if label else TARGET

    def choice(self, rect: FRect, names: Sequence[str], current: str, pick: Callable[[str], object]) -> None:
        for name, cell in zip(names, split(rect, len(names), 6), strict=True):
            self.button(name, cell, lambda name=name: pick(name), on=name == current)  # type: ignore[misc]

    def slider(self, name: str, rect: FRect, share: float, slide: Callable[[float], object]) -> None:
        track = FRect(rect.left + 10, rect.centery - 2, rect.width - 20, 4)

        def drag(point: Point, _: Point) -> None:
            slide(min(1.0, max(0.0, (point[0] - track.left) / track.width)))

        self.controls.append(Control(name, rect, drag=drag))
        self.bar(track, share)
        self.panel(FRect(track.left + track.width * share - 9, rect.centery - 9, 18, 18), theme.TEXT, 9)

    def message(
        self, text: str, area: FRect, avoid: list[FRect], warning: bool = False, foot: float = 0
    ) -> FRect:
        """Words in a pill, low in an area if nothing to avoid lies there. `foot` is room below them."""
        lines = self.wrap(text, min(self.window.width - 56, 620), 14)
        size = (
            max(self.measure(line, 14) for line in lines) + 34,
            max(TARGET, len(lines) * 14 * LINE_HEIGHT + 20) + foot,
        )
        rect = clear_spot(size, area, avoid).clamp(self.window.inflate(-2 * MARGIN, 0))
        self.spoken.append(text)
        self.panel(rect, theme.BACKDROP, 12, theme.WARNING if warning else theme.FAINT)
        for index, line in enumerate(lines):
            y = rect.centery - foot / 2 + (index - (len(lines) - 1) / 2) * 14 * LINE_HEIGHT
            self.text(line, (rect.centerx, y), 14, anchor="center")
        return rect

    def tooltip(self) -> None:
        control = self.named(self.hover) if self.hover not in ("", self.tipped) else None
        if control and control.tip:
            rect = FRect(0, 0, self.measure(control.tip, 13) + 20, 28)
            below = control.rect.centery < self.window.centery
            rect.center = control.rect.centerx, control.rect.bottom + 26 if below else control.rect.top - 22
            rect.clamp_ip(self.window.inflate(-8, -8))
            self.panel(rect, theme.BACKDROP, 7, theme.HOVER)
            self.text(control.tip, rect.center, 13, anchor="center")


def clear_spot(size: Point, area: FRect, avoid: list[FRect], spots: Sequence[str] = SPOTS) -> FRect:
    """A rectangle at the first of an area's spots that covers nothing, or else spares the first to avoid."""
    inner = area.inflate(-2 * MARGIN, -2 * MARGIN)
    return least_covering([FRect((0, 0), size).move_to(**{s: getattr(inner, s)}) for s in spots], avoid)


def least_covering(rects: list[FRect], avoid: list[FRect]) -> FRect:
    return min(rects, key=lambda rect: [math.prod(rect.clip(other).size) for other in avoid])


def split(rect: FRect, count: int, gap: float) -> list[FRect]:
    """Equal cells, side by side."""
    width = (rect.width - gap * (count - 1)) / count
    return [FRect(rect.left + index * (width + gap), rect.top, width, rect.height) for index in range(count)]


def clock_text(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
