"""Colours. The picture is the brightest thing on the table, and there is one accent."""

BACKDROP = (22, 24, 29)
PANEL = (32, 35, 42)
RAISED = (46, 50, 60)
HOVER = (60, 65, 77)
TEXT = (234, 236, 240)
MUTED = (158, 165, 178)
FAINT = (96, 102, 115)
ACCENT = (255, 190, 80)
ACCENT_HOVER = (255, 206, 120)
ON_ACCENT = (32, 24, 8)
WARNING = (255, 112, 104)
BUILT = (110, 200, 255)  # what is already joined on a real table
WHITE = (255, 255, 255)

TABLES = {
    "Slate": (50, 54, 63),
    "Night": (16, 17, 21),
    "Felt": (36, 70, 58),
    "Stone": (122, 124, 128),
    "Linen": (214, 207, 193),
}


def is_dark(colour: tuple[int, int, int]) -> bool:
    return sum(colour) < 300
