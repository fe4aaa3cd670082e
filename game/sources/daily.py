"""The puzzle of each day: a new painted picture, in more pieces as the week goes on."""

import datetime

from game.sources.gallery import SURPRISES
from game.sources.recipe import Recipe

# From Monday. Each count fills a painting's rectangle.
WEEK = (
    (40, "squares"),
    (54, "squares"),
    (63, "hexagons"),
    (96, "squares"),
    (117, "irregular"),
    (150, "squares"),
    (176, "squares"),
)
CUTS = ("jagged", "jagged", "classic")


def today() -> datetime.date:
    """In UTC, so that friends anywhere have the same puzzle."""
    return datetime.datetime.now(datetime.UTC).date()


def daily(day: datetime.date) -> Recipe:
    """A family's seed goes up by one each time that its turn comes, which takes it through its palettes."""
    number = day.toordinal()
    seed, turn = divmod(number, len(SURPRISES))
    pieces, tiling = WEEK[day.weekday()]
    return Recipe(SURPRISES[turn], pieces, CUTS[number % len(CUTS)], seed=seed, tiling=tiling)


def day_of(recipe: Recipe) -> datetime.date | None:
    """The day so far whose puzzle this is, if any."""
    if recipe.gallery not in SURPRISES:
        return None
    number = recipe.seed * len(SURPRISES) + SURPRISES.index(recipe.gallery)
    day = datetime.date.fromordinal(min(max(number, 1), today().toordinal()))
    return day if daily(day) == recipe else None


def day_text(day: datetime.date) -> str:
    return f"{day.day} {day:%B}"
