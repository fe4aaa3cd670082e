"""Lead me: a step a screen, the answers to taps, the photos by themselves, and the end."""

from functools import partial

import pygame
from pygame import FRect

from game.host.base import UserFile
from game.lead.lead import Did
from game.lead.links import Link
from game.lead.sights import Sight
from game.sources.review import Review
from game.storage.privacy import LEAD_TITLE as TITLE
from game.ui import opening, review_words
from game.ui.dialogs import Dialog
from game.ui.header import HEADER, draw_header, draw_pager
from game.ui.lead.exports import saving_file
from game.ui.lead.leading import Leading
from game.ui.lead.pane import Pane
from game.ui.lead.step_view import StepView
from game.ui.play.menus import Menu
from game.ui.screen import Hands, Press, Screen
from game.ui.shell import Shell
from game.ui.widgets import MARGIN, TARGET, Command, Kit
from game.view import theme
from solver.work import Work

FOOT, WIDEST_ROW, ROOMY = TARGET + 2 * MARGIN, 640, 360
KEYS = {
    pygame.K_RIGHT: ("Next", "Next photo"),
    pygame.K_RETURN: ("Next", "Go on"),
    pygame.K_SPACE: ("Next",),
    pygame.K_LEFT: ("Step back", "Previous photo"),
    pygame.K_BACKSPACE: ("Step back",),
    pygame.K_x: ("Doesn’t fit",),
    pygame.K_s: ("Skip",),
    pygame.K_p: ("Go on", "Photos"),
    pygame.K_1: ("Best",),
    pygame.K_2: ("2nd",),
    pygame.K_3: ("3rd",),
}


class LeadScreen(Screen):
    keeps_awake = True
    pressed_once = "Next", "Skip", "Doesn’t fit"  # the second would act on a step that was never seen

    def __init__(self, shell: Shell, review: Review) -> None:
        super().__init__(shell)
        self.leading = Leading(shell, review)
        self.view = StepView(shell.kit, self.leading.tapped, self.leading.look_at)
        self._shown = -1
        self._panes: list[Pane] = []
        self._held: Hands = Hands()
        self._dialog: Dialog | None = None
        self._box_asked = False  # whether the next file is the box picture

    @property
    def busy(self) -> bool:
        return any(pane.camera.gliding or pane.behind for pane in self._panes)

    @property
    def led_review(self) -> str:
        return self.leading.review.record

    def advance(self, seconds: float, deadline: float) -> bool:
        changing = self.busy
        for pane in self._panes:
            pane.advance(seconds)
        return changing

    def resuming(self) -> Work[None]:
        review = self.leading.review  # which may have been changed meanwhile
        return self.shell.screens.lead(review) if review.count else self.shell.screens.home()

    def take_files(self, files: list[UserFile]) -> bool:
        if opening.are_saves(files):
            return False
        self._dialog = None
        as_box, self._box_asked = self._box_asked and not files[1:], False
        self.shell.wait_for(self.leading.adding_box(files[0]) if as_box else self.leading.adding(files))
        return True

    def key(self, event: pygame.Event) -> None:
        controls = [self.shell.kit.named(name) for name in KEYS.get(event.key, ())]
        if self._dialog:
            self._dialog.key(event)
        elif event.key == pygame.K_ESCAPE:
            self._back()
        elif action := next((control.action for control in controls if control), None):
            action()

    def press(self, press: Press) -> None:
        self._held = self._pane_at(press.point)
        self._held.press(press)

    def drag(self, point: complex, shift: complex) -> None:
        self._held.drag(point, shift)

    def release(self, point: complex | None) -> None:
        self._held.release(point)

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        self._held.pinch(centre, shift, factor, degrees)

    def end_pinch(self, centre: complex | None) -> None:
        self._held.end_pinch(centre)

    def wheel(self, point: complex, notches: complex) -> None:
        self._pane_at(point).wheel(point, notches)

    def swipe(self, shift: complex) -> None:
        self._pane_at(self.shell.kit.pointer).swipe(shift)

    def notice_room(self, kit: Kit) -> tuple[FRect, list[FRect]]:
        """Within the first pane, clear of its middle, so that no label is covered."""
        room = (
            FRect(*(value / kit.scale for value in self._panes[0].stage)) if self._panes else self._area(kit)
        )
        return room, [room.scale_by(0.4)]

    def draw(self, kit: Kit) -> None:
        leading, view, area = self.leading, self.view, self._area(kit)
        kit.fill(kit.window, theme.BACKDROP)
        if self._shown != leading.revision:
            self._show()
        self._draw_header(kit)
        row = FRect(0, area.bottom + MARGIN, min(area.width, WIDEST_ROW), TARGET).move_to(
            centerx=area.centerx
        )
        if leading.asked is None and leading.looking:
            self._draw_photo(kit, leading.looking, area, row)
        elif leading.asked is None and not leading.step:
            self._draw_end(kit, area, row)
        else:
            self._panes = [view.find, view.place]
            view.draw(leading.sights, area, leading.choices, leading.chosen, leading.choose)
            kit.commands(self._step_commands(leading.step), row, accent="Next")
        if self._dialog:
            self._dialog.draw(kit)

    def _show(self) -> None:
        leading, view, self._shown = self.leading, self.view, self.leading.revision
        if leading.asked is None and (leading.looking or not leading.step):
            view.whole.show(leading.looking or leading.last_sight(), keep_view=bool(leading.looking))
        elif leading.step:
            view.show(leading.sights, leading.step)
        elif leading.asked is not None:
            view.show_placed(leading.sights, leading.asked)

    def _area(self, kit: Kit) -> FRect:
        window = kit.window
        return FRect(MARGIN, HEADER, window.width - 2 * MARGIN, window.height - HEADER - FOOT)

    def _pane_at(self, point: complex) -> Hands:
        return next(
            (pane for pane in self._panes if pane.stage.collidepoint(point.real, point.imag)), Hands()
        )

    def _draw_header(self, kit: Kit) -> None:
        lead, width, offered = self.leading.route.lead, kit.window.width, self._commands()
        names = ["More", "Take another photo", "Photos"][: 3 if width >= ROOMY else 2]
        detail = (
            "Not saved"
            if self.shell.is_unsaved(self.leading.review)
            else f"{lead.placed:,} of {lead.total:,} placed"
        )
        draw_header(kit, TITLE, detail, self._back, width, spare=len(names) * TARGET)
        for index, name in enumerate(names, 1):
            kit.command(
                offered[name], FRect(width - 6 - index * TARGET, MARGIN, TARGET, TARGET), "flat", False
            )
        kit.bar(FRect(MARGIN, HEADER - 5, width - 2 * MARGIN, 3), lead.placed / max(1, lead.total))

    def _draw_photo(self, kit: Kit, sight: Sight, area: FRect, row: FRect) -> None:
        leading, pages, verb = self.leading, self.leading.review.pages, "Tap" if kit.touch else "Click"
        advice = f"{verb} a piece to learn where it goes, or a gap to learn what fits it."
        advice += " No piece shown fits a red hole." * bool(sight.holes)
        self._draw_whole(kit, area, advice, 0)
        button = FRect(0, row.top, kit.width_of("Go on", False) + 20, TARGET).move_to(right=row.right)
        kit.button("Go on", button, leading.close, style="accent", key="Esc")
        pager = FRect(row.topleft, (button.left - row.left - MARGIN, TARGET))
        name = review_words.page(leading.review, sight.shot) if sight.shot else "The group"
        draw_pager(
            kit,
            pager,
            name,
            leading.turn if pages[1:] or not sight.shot else None,
        )

    def _draw_end(self, kit: Kit, area: FRect, row: FRect) -> None:
        headline, detail = self.leading.ending
        kit.text(headline, (area.centerx, area.top + 22), 22, theme.ACCENT, "center", bold=True)
        self._draw_whole(kit, area, detail, 34)
        kit.spoken.append(headline)
        offered = self._commands()
        names = "Compare the new pieces", "Try skipped pieces", "Take another photo"
        last = next(offered[name] for name in names if offered[name].action)
        if self.leading.route.lead.finished:
            last = Command("All puzzles", "sort", self._back)
        kit.commands([offered["Step back"], last], row, accent=last.name)

    def _draw_whole(self, kit: Kit, area: FRect, advice: str, top: float) -> None:
        top += kit.paragraph(advice, area.move(0, top + 6), 14, theme.MUTED, centred=True) + 14
        kit.spoken.append(advice)
        self._panes = [self.view.whole]
        self.view.whole.draw(
            self.leading.sights, FRect(area.left, area.top + top, area.width, area.height - top)
        )

    def _step_commands(self, step: Link | None) -> list[Command]:
        leading, back = self.leading, self._commands()["Step back"]
        if leading.asked is not None:
            back = back._replace(action=leading.close)
        if not step:
            return [back, Command("Take it out", "pull", leading.take_out)]
        refuse = Command(
            "Doesn’t fit", "close", None if step.begins else partial(leading.do, Did.REFUSE), "X"
        )
        skip = [Command("Skip", "step", partial(leading.do, Did.SKIP), "S")] * (leading.asked is None)
        label = "Next" if leading.asked is None else "Placed it"
        return [
            back,
            *skip,
            refuse,
            Command("Next", "check", partial(leading.do, Did.LAY), "Enter", label=label),
        ]

    def _commands(self) -> dict[str, Command]:
        leading, shell, route = self.leading, self.shell, self.leading.route
        skipped, refused = route.laid.skipped.any(), route.lead.refused
        commands = [
            Command("Step back", "back", leading.back if route.lead.moves else None, "Left", label="Back"),
            Command("Photos", "picture", leading.browse, "P"),
            Command("Take another photo", "camera", partial(self._choose, camera=shell.host.has_camera)),
            Command("More", "more", self._open_menu),
            Command("Add photos from files", "import", self._choose),
            Command(
                "Add the box picture", "plus", None if leading.review.box else partial(self._choose, box=True)
            ),
            Command("Review the photos", "rename", self._review),
            Command("Compare the new pieces", "alike", self._solve if leading.unsolved else None),
            Command("Try skipped pieces", "redo", partial(leading.forget, Did.SKIP) if skipped else None),
            Command(
                "Forget what didn’t fit", "undo", partial(leading.forget, Did.REFUSE) if refused else None
            ),
            Command("Save as a file", "download", lambda: shell.wait_for(saving_file(shell, leading.review))),
        ]
        return {command.name: command for command in commands}

    def _choose(self, camera: bool = False, box: bool = False) -> None:
        self._box_asked = box
        self.shell.host.choose_files(camera)

    def _solve(self) -> None:
        self.shell.wait_for(self.leading.solving())

    def _review(self) -> None:
        self.shell.wait_for(self.shell.screens.reopen_review(self.leading.review.record))

    def _open_menu(self) -> None:
        self.shell.notice = None
        self._dialog = Menu(TITLE, "More", self._commands, self.shell, self._close_menu)

    def _close_menu(self) -> None:
        self._dialog = None

    def _back(self) -> None:
        if self.leading.asked is not None or self.leading.looking:
            self.leading.close()
        else:
            self.shell.wait_for(self.shell.screens.home())
