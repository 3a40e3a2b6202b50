import pytest

from surveillance.cards import operations
from tests.colours.wheel import Wheel, at_par
from tests.copies import played_once


@pytest.fixture
def wheel(pit):
    """AR1, open at USD 1 to 25 with its colours at par."""
    pit.open("AR1", colours=at_par())
    return Wheel(pit)


@played_once
def _open_card_roulette(pit):
    pit.house.add_table("CR1", rules="card-roulette")
    pit.start_day()
    pit.finish(operations.issue_pouches(pit.act("501"), pit=pit.pit(), pouches=["C-1"], packs=1))
    pit.open("CR1")


@pytest.fixture
def cards(pit):
    """Card roulette, open at USD 1 to 25."""
    _open_card_roulette(pit)
    return Wheel(pit, "CR1")
