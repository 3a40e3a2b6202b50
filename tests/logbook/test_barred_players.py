"""A barred player shows on the tile and in the message book, however they came to be at the table."""

import pytest

from office.days.queries import open_items
from tests.api.caller import Caller
from tests.board.reading import words
from tests.colours.wheel import Wheel
from tests.players.desk import Desk


def in_the_book(pit, name=None):
    return [f"{item.subject}: {item.text}" for item in open_items(pit.pit(name)) if item.group == "players"]


def flagged_tiles(number="101"):
    return [tile["table"] for tile in Caller().get(number, "board")["tables"] if tile["barred_player"]]


@pytest.fixture
def wong(pit):
    pit.open("AR1")
    return Desk(pit).add("Wong")


def test_a_barred_player_with_a_small_buy_in_is_in_the_book_and_on_the_tile(pit, wong):
    pit.house.add_pit("Salon")
    pit.start_day(pit=pit.pit("Salon"))
    Desk(pit).buy(wong, "AR1", 20)
    assert (in_the_book(pit), flagged_tiles()) == ([], [])
    Desk(pit).bar(wong)
    assert in_the_book(pit) == ["Barred player: Wong is barred. Playing at AR1."]
    assert (flagged_tiles(), in_the_book(pit, "Salon")) == (["AR1"], [])


def test_a_barred_player_on_a_colour_is_in_the_book_and_on_the_tile_until_it_is_cashed_in(pit, wong):
    Desk(pit).bar(wong)
    Wheel(pit).mark("red", 1, player=wong)
    assert (flagged_tiles(), flagged_tiles("301")) == (["AR1"], [])
    assert "Wong is barred." in words("101", f"/board/tables/{pit.table('AR1').pk}/")
    assert in_the_book(pit) == ["Barred player: Wong is barred. Playing at AR1, on red."]
    Wheel(pit).cash_in("red", 10)
    assert (in_the_book(pit), flagged_tiles()) == ([], [])


def test_a_barred_player_with_a_seat_and_two_colours_is_listed_once(pit, wong):
    Desk(pit).buy(wong, "AR1", 20)
    for colour in ("red", "blue"):
        Wheel(pit).mark(colour, 1, player=wong)
    Desk(pit).bar(wong)
    assert in_the_book(pit) == ["Barred player: Wong is barred. Playing at AR1, on blue and red."]
