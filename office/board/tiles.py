"""Drawing a table's tile. Few tiles change between two refreshes, so each drawing is remembered."""

from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from office.board.links import Linker
from office.board.queries import Tile
from tables.floor.models import Game, Phase


def state_of(tile: Tile) -> tuple[str, str]:
    """Its state in a word or two, and the tone of its badge."""
    if tile.wheel == "held":
        return "Held", "bad"
    if tile.on_paper:
        return "From paper", "warn"
    if tile.phase == Phase.OPEN:
        return ("Lid locked", "info") if tile.lid_locked else ("Open", "good")
    return Phase(tile.phase).label, "plain" if tile.phase == Phase.CLOSED else "warn"


def readiness_of(tile: Tile) -> str:
    """What there is to say of a closed table's wheel and cards."""
    wheel = {"unknown": "Seals not recorded", "held": "Held over its seals", "": ""}
    cards = {"none": "No cards out", "drawn": "Pouch drawn", "checked": "Cards checked", "": ""}
    return " · ".join(filter(None, [wheel.get(tile.wheel, f"Wheel {tile.wheel}"), cards[tile.cards]]))


def context_of(tile: Tile, linker: Linker) -> dict[str, object]:
    state, tone = state_of(tile)
    return {
        "tile": tile,
        "game": Game(tile.game).label,
        "state": state,
        "tone": tone,
        "readiness": readiness_of(tile) if tile.phase == Phase.CLOSED else "",
        "lacks_cards": tile.phase == Phase.OPEN and tile.cards == "none",
        "step_url": linker.step(tile.step, table=tile.name) if tile.step else "",
    }


@lru_cache(maxsize=2048)
def drawn(tile: Tile, linker: Linker, shows_results: bool, notation: tuple[str, str, int]) -> SafeString:
    """`notation` is all else that it depends on: the number format, and the currency's code and decimals."""
    return render_to_string("board/tile.html", {**context_of(tile, linker), "shows_results": shows_results})
