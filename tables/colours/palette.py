"""The colours that wheel chips come in. Records store a colour's code, so a code is never withdrawn."""

from django.db import models


class Colour(models.TextChoices):
    RED = "red", "Red"
    BLUE = "blue", "Blue"
    GREEN = "green", "Green"
    YELLOW = "yellow", "Yellow"
    ORANGE = "orange", "Orange"
    PURPLE = "purple", "Purple"
    PINK = "pink", "Pink"
    BROWN = "brown", "Brown"
    GREY = "grey", "Grey"
    WHITE = "white", "White"
    BLACK = "black", "Black"
    TURQUOISE = "turquoise", "Turquoise"
    LIME = "lime", "Lime"
    MAROON = "maroon", "Maroon"


MOST_COLOURS = 8
USUAL = tuple(Colour.values[:MOST_COLOURS])
PARS = (200, 300)

_DARK, _LIGHT = "#1b211e", "#ffffff"
# A chip's body, and the ink that shows on it.
PAINT: dict[str, tuple[str, str]] = {
    Colour.RED: ("#d0312d", _LIGHT),
    Colour.BLUE: ("#2468c4", _LIGHT),
    Colour.GREEN: ("#2f9149", _LIGHT),
    Colour.YELLOW: ("#f0cb35", _DARK),
    Colour.ORANGE: ("#ee8425", _DARK),
    Colour.PURPLE: ("#7d49bb", _LIGHT),
    Colour.PINK: ("#f096bd", _DARK),
    Colour.BROWN: ("#835433", _LIGHT),
    Colour.GREY: ("#9aa0a3", _DARK),
    Colour.WHITE: ("#f4f1ea", _DARK),
    Colour.BLACK: ("#212121", _LIGHT),
    Colour.TURQUOISE: ("#35c0c0", _DARK),
    Colour.LIME: ("#a9d63d", _DARK),
    Colour.MAROON: ("#7b1e36", _LIGHT),
}


def name_of(colour: str) -> str:
    return str(Colour(colour).label)
