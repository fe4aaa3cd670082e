"""Where the pictures and fonts are: beside the packages, in a checkout, a wheel and the browser alike."""

from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent / "assets"
REGULAR_FONT = ASSETS / "fonts" / "Inter-Regular.otf"
BOLD_FONT = ASSETS / "fonts" / "Inter-SemiBold.otf"
ICON = ASSETS / "icon.png"
WEB = ASSETS / "web"
