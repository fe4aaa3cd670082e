"""Lasting signs over the table: of pieces that cannot be seen, and of a game that is not being saved."""

from pygame import FRect

from game.ui.play.framing import Framing
from game.ui.play.minimap import Minimap
from game.ui.play.reference import Reference
from game.ui.widgets import MARGIN, TARGET, Action, Command, Kit
from game.view import marks, theme
from game.words import counted
from solver.arrays import Complexes

MOST_DOTS = 12  # more would be a fence round the table, and no guide
DOT_INSET = 7
FEWEST_TO_MAP, MAP_ZOOM = 90, 1.3  # pieces; how much wider or higher than the view the table must be


def draw_cues(kit: Kit, framing: Framing, minimap: Minimap, reference: Reference, border: Command) -> None:
    """Each cue is a control that brings the pieces back. `border` is the command that filters the table."""
    scene, area = framing.scene, framing.area
    table, spot = scene.table, FRect(area.left + MARGIN, area.bottom - MARGIN - TARGET, 0, TARGET)

    def chip(name: str, icon: str, label: str, action: Action | None) -> None:
        spot.width = kit.width_of(label)
        kit.button(name, spot.copy(), action, icon, label, "floating")
        spot.top -= TARGET + 6

    seen, whole = scene.camera.box_of(scene.area).size, scene.bounds.size
    mapped = (
        table.puzzle.count >= FEWEST_TO_MAP and max(whole.real / seen.real, whole.imag / seen.imag) > MAP_ZOOM
    )
    if mapped:
        spot.bottom = minimap.draw(area).top - MARGIN
    in_view, movable = framing.within(area), scene.visible & ~table.locked & table.is_anchor
    away = movable & ~table.members(in_view)
    lost = movable & ~table.members(in_view & ~framing.within(reference.rect))
    none_to_play = not (table.loose & scene.visible & ~lost).any() and not len(framing.strip.shown)
    if (count := int((lost if none_to_play else away).sum())) and not scene.camera.gliding:
        if none_to_play or not mapped:
            label = f"{count:,} out of sight" if none_to_play else f"{count:,}"
            chip("Show the pieces out of sight", "fit", label, scene.fit if away.any() else reference.hide)
        if count <= MOST_DOTS:
            _point_to(kit, area, table.position[away] * scene.camera.zoom - scene.camera.origin)
    if scene.border_only and (hidden := int(((table.tray == 0) & ~scene.visible).sum())):
        chip("Show all pieces", "border", f"Show {counted(hidden, 'inner piece')}", border.action)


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
