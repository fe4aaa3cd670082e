"""The calendar of daily puzzles, and the player's best times."""

import datetime
from functools import partial

import pygame
from pygame import FRect

from game.sources.daily import daily, today
from game.storage.results import ONE_DAY, Contest, Results
from game.ui import opening
from game.ui.finishing import streak_text
from game.ui.header import HEADER, draw_header
from game.ui.screen import ScrollingScreen
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Control, Kit, clock_text, split
from game.view import theme
from game.words import counted

TITLE = "Calendar and best times"
COLUMN, MARGIN, GAP, INSET = 420, 16, 24, 12
SIDE_BY_SIDE = 760  # from this width
WEEKDAYS = "MTWTFSS"
DISC, ROW = 38, 36
NO_TIMES = "Finish a puzzle with no hints and no Auto-solve, and its time will stand here."


class ResultsScreen(ScrollingScreen):
    def __init__(self, shell: Shell, results: Results) -> None:
        super().__init__(shell)
        self.results, self._month = results, today().replace(day=1)

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.shell.screens.back()
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._turn(1 if event.key == pygame.K_RIGHT else -1)
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self.wheel(0j, 1j if event.key == pygame.K_UP else -1j)

    def draw(self, kit: Kit) -> None:
        window, top = kit.window, HEADER - self.scroll
        kit.fill(window, theme.BACKDROP)
        count = 1 + (window.width >= SIDE_BY_SIDE)
        width = min(count * (COLUMN + GAP) - GAP, window.width - 2 * MARGIN)
        columns = split(FRect(0, top, width, 0).move_to(centerx=window.centerx), count, GAP)
        bottom = self._draw_calendar(kit, columns[0])
        times = columns[1] if columns[1:] else columns[0].move_to(top=bottom + GAP)
        bottom = max(bottom, self._draw_times(kit, times))
        self.scrolled(kit, FRect(0, HEADER, window.width, window.height - HEADER), bottom - top + MARGIN)
        streak = self.results.streak(today())
        detail = streak_text(streak) if streak else "Choose any day to play its puzzle"
        draw_header(kit, TITLE, detail, self.shell.screens.back, window.width)

    def _draw_calendar(self, kit: Kit, column: FRect) -> float:
        first, following = self._month, _month_after(self._month)
        weeks = -(-(first.weekday() + (following - first).days) // len(WEEKDAYS))
        panel = FRect(column.topleft, (column.width, (weeks + 1.5) * TARGET + INSET))
        kit.panel(panel, theme.PANEL, 14)
        row = FRect(panel.topleft, (panel.width, TARGET)).inflate(-INSET, 0).move(0, INSET / 2)
        kit.text(f"{first:%B} {first.year}", row.center, 17, anchor="center", bold=True)
        later = partial(self._turn, 1) if following <= today() else None
        button = FRect(row.topleft, (TARGET, TARGET))
        kit.button("The month before", button, partial(self._turn, -1), "back", "", "flat")
        kit.button("The month after", button.move_to(right=row.right), later, "next", "", "flat")
        cells = split(row.move(0, 1.5 * TARGET), len(WEEKDAYS), 0)
        for letter, cell in zip(WEEKDAYS, cells, strict=True):
            kit.text(letter, (cell.centerx, cell.top - TARGET / 4), 12, theme.MUTED, "center")
        for index in range((following - first).days):
            week, weekday = divmod(first.weekday() + index, len(WEEKDAYS))
            self._draw_day(kit, first + index * ONE_DAY, cells[weekday].move(0, week * TARGET))
        return panel.bottom

    def _draw_day(self, kit: Kit, day: datetime.date, cell: FRect) -> None:
        done, ink = day in self.results.days, theme.FAINT
        if day <= today():
            recipe, disc = daily(day), FRect(0, 0, DISC, DISC).move_to(center=cell.center)
            play = partial(self._play, day)
            lit = kit.region(Control(day.isoformat(), cell, play, tip=counted(recipe.pieces, "piece")))
            grounds = (theme.ACCENT, theme.ACCENT_HOVER) if done else (theme.RAISED, theme.HOVER)
            kit.panel(disc, grounds[lit], DISC / 2, theme.TEXT if day == today() else None)
            ink = theme.ON_ACCENT if done else theme.TEXT
        kit.text(str(day.day), cell.center, 14, ink, "center", bold=done)

    def _draw_times(self, kit: Kit, column: FRect) -> float:
        best, inner = self.results.best, column.inflate(-3 * INSET, 0)
        panel = FRect(column.topleft, (column.width, TARGET + 1.5 * INSET + ROW * (len(best) or 1.5)))
        kit.panel(panel, theme.PANEL, 14)
        kit.text("Best times", (inner.left, inner.top + (INSET + TARGET) / 2), 17, bold=True)
        inner.top += TARGET + INSET / 2
        if not best:
            kit.paragraph(NO_TIMES, inner, 13, theme.MUTED)
        for index, (contest, seconds) in enumerate(best.items()):
            y = inner.top + (index + 0.5) * ROW
            width = kit.text(counted(contest.pieces, "piece"), (inner.left, y))
            kit.text(_manner(contest), (inner.left + width + 8, y + 1), 12.5, theme.MUTED)
            kit.text(clock_text(seconds), (inner.right, y), 15, theme.ACCENT, "midright", bold=True)
        return panel.bottom

    def _turn(self, months: int) -> None:
        month = _month_after(self._month) if months > 0 else (self._month - ONE_DAY).replace(day=1)
        self._month = min(month, today().replace(day=1))

    def _play(self, day: datetime.date) -> None:
        self.shell.wait_for(opening.resume_or_play(self.shell, daily(day)))


def _month_after(first: datetime.date) -> datetime.date:
    return (first + 31 * ONE_DAY).replace(day=1)


def _manner(contest: Contest) -> str:
    return ("turned" if contest.turned else "upright") + ", Fiendish" * contest.fiendish
