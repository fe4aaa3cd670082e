"""Lasting signs over the table: of pieces that cannot be seen, and of a game that is not being saved."""

from functools import partial

from pygame import FRect

from game.ui.play.framing import Framing
from game.ui.play.reference import Reference
from game.ui.widgets import MARGIN, TARGET, Action, Command, Kit, counted
from game.view import marks, theme
from solver.arrays import Complexes

MOST_DOTS = 12  # more would be a fence round the table, and no guide
DOT_INSET = 7


def draw_cues(kit: Kit, framing: Framing, reference: Reference, commands: dict[str, Command]) -> None:
    """Each cue is a button that brings the pieces back."""
    scene, area = framing.scene, framing.area
    table, spot = scene.table, FRect(area.left + MARGIN, area.bottom - MARGIN - TARGET, 0, TARGET)

    def chip(name: str, icon: str, label: str, action: Action | None) -> None:
        spot.width = kit.width_of(label)
        kit.button(name, spot.copy(), action, icon, label, "floating")
        spot.top -= TARGET + 6

    away = ~table.members(framing.within(area)) & scene.visible
    lost = ~table.members(framing.within(area) & ~framing.within(reference.rect)) & scene.visible
    anchors = table.group == table.everything
    none_to_play = not (scene.visible & ~lost & (table.sizes == 1)).any()
    if (count := int(((lost if none_to_play else away) & anchors).sum())) and not scene.camera.gliding:
        label = f"{count:,} out of sight" if none_to_play else f"{count:,}"
        chip("Show the pieces out of sight", "fit", label, scene.fit if away.any() else reference.hide)
        if count <= MOST_DOTS:
            _point_to(kit, area, table.position[away & anchors] * scene.camera.zoom - scene.camera.origin)
    if scene.border_only:
        hidden = int(((table.tray == scene.tray) & ~scene.visible).sum())
        chip(
            "Show all pieces",
            "border",
            f"Show {counted(hidden, 'inner piece')}",
            commands["Border pieces only"].action,
        )
    elif scene.tray and not scene.visible.any():
        back = partial(framing.look_in, 0)
        chip("Back to the table", "back", "This tray is empty: back to the table", back)
    elif not scene.tray and table.tray.any() and not (scene.visible & (table.sizes == 1)).any():
        tray = int(table.tray[table.tray > 0].min())
        there = partial(framing.look_in, tray)
        chip("Open the tray", "tray", f"More pieces in tray {tray}", there)


def draw_unsaved(kit: Kit, area: FRect, save: Command) -> None:
    label = "Not saved: save as a file"
    rect = FRect(area.left + MARGIN, area.top + MARGIN, kit.width_of(label), TARGET)
    kit.panel(rect.inflate(4, 4), theme.WARNING, 12)
    kit.button("Not saved", rect, save.action, save.icon, label)


def _point_to(kit: Kit, area: FRect, points: Complexes) -> None:
    """A dot on the area's edge for each screen point beyond it."""
    edge = kit.device(area.inflate(-2 * DOT_INSET, -2 * DOT_INSET))
    spots = points.real.clip(edge.left, edge.right) + 1j * points.imag.clip(edge.top, edge.bottom)
    marks.dots(kit.target, spots, theme.ACCENT, 4 * kit.scale)
