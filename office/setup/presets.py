"""Chips, limits and pars to start from. All of them can be changed afterwards."""

from dataclasses import dataclass
from decimal import Decimal

from tables.floor.models import Game

WHITE, PINK, RED, GREEN, BLACK, PURPLE = "#f4f1ea", "#ec8fb5", "#c62828", "#2e7d32", "#212121", "#6a3fa0"
GOLD, BLUE = "#c9a227", "#1f5fa8"
_TWO_AND_A_HALF = Decimal("2.5")

# Values from here on are in multiples of a currency's smallest chip.
_COLOURS: dict[Decimal | int, str] = {
    1: WHITE,
    _TWO_AND_A_HALF: PINK,
    5: RED,
    25: GREEN,
    100: BLACK,
    500: PURPLE,
}
_PARS: dict[str, dict[Decimal | int, int]] = {
    Game.ROULETTE: {1: 200, 5: 300, 25: 200, 100: 100, 500: 20},
    Game.BLACKJACK: {_TWO_AND_A_HALF: 80, 5: 200, 25: 160, 100: 60},
    Game.PONTOON: {_TWO_AND_A_HALF: 80, 5: 200, 25: 160, 100: 60},
    # A raise can win 200 antes, so a poker float holds high chips.
    Game.CARIBBEAN_STUD: {5: 200, 25: 160, 100: 100, 500: 40},
    Game.RUSSIAN_POKER: {5: 200, 25: 160, 100: 100, 500: 40},
    Game.OTHER: {1: 100, 5: 200, 25: 160, 100: 60},
}
_LIMITS: dict[str, tuple[int, int]] = {
    Game.ROULETTE: (1, 25),
    Game.BLACKJACK: (5, 200),
    Game.PONTOON: (5, 200),
    Game.CARIBBEAN_STUD: (5, 100),
    Game.RUSSIAN_POKER: (5, 100),
    Game.OTHER: (5, 200),
}
TABLE_PREFIXES: dict[str, str] = {
    Game.ROULETTE: "AR",
    Game.BLACKJACK: "BJ",
    Game.PONTOON: "PN",
    Game.CARIBBEAN_STUD: "CS",
    Game.RUSSIAN_POKER: "RP",
    Game.OTHER: "T",
}
# The other games wait until a manager has confirmed their pay tables.
AT_FIRST_START = (Game.ROULETTE, Game.BLACKJACK, Game.OTHER)


@dataclass(frozen=True)
class Preset:
    name: str
    decimals: int
    smallest_chip: int
    plaques: tuple[int, ...]
    notes: tuple[int, ...]

    def chips(self) -> dict[Decimal, str]:
        """Colours by value. Chips stop where plaques begin."""
        values = {Decimal(self.smallest_chip * units): colour for units, colour in _COLOURS.items()}
        return {value: colour for value, colour in values.items() if value < self.plaques[0]}

    def par(self, game: str) -> dict[Decimal, int]:
        values = {Decimal(self.smallest_chip * units): pieces for units, pieces in _PARS[game].items()}
        return {value: pieces for value, pieces in values.items() if value in self.chips()}

    def limits(self, game: str) -> tuple[Decimal, Decimal]:
        least, most = _LIMITS[game]
        return Decimal(self.smallest_chip * least), Decimal(self.smallest_chip * most)


PRESETS = {
    "USD": Preset("US dollar", 2, 1, (1000, 5000), (1, 2, 5, 10, 20, 50, 100)),
    "EUR": Preset("Euro", 2, 1, (1000, 5000), (5, 10, 20, 50, 100, 200, 500)),
    "GBP": Preset("Pound sterling", 2, 1, (1000, 5000), (5, 10, 20, 50)),
    "AUD": Preset("Australian dollar", 2, 1, (1000, 5000), (5, 10, 20, 50, 100)),
    "CAD": Preset("Canadian dollar", 2, 1, (1000, 5000), (5, 10, 20, 50, 100)),
    "CHF": Preset("Swiss franc", 2, 1, (1000, 5000), (10, 20, 50, 100, 200, 1000)),
    "KES": Preset("Kenyan shilling", 2, 100, (50_000, 100_000), (50, 100, 200, 500, 1000)),
    "TZS": Preset("Tanzanian shilling", 0, 1000, (500_000, 1_000_000), (500, 1000, 2000, 5000, 10_000)),
    "UGX": Preset(
        "Ugandan shilling", 0, 1000, (500_000, 1_000_000), (1000, 2000, 5000, 10_000, 20_000, 50_000)
    ),
    "ZAR": Preset("South African rand", 2, 10, (10_000, 50_000), (10, 20, 50, 100, 200)),
}
CHOICES = [(code, f"{code}, {preset.name}") for code, preset in PRESETS.items()]
