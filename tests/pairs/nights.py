"""Three dealers at three tables for an hour a night, through real postings, seatings and ratings."""

from itertools import permutations

from tables.floor.operations import post_staff
from tests.copies import played_once
from tests.players.desk import Desk

TABLES = ("R1", "R2", "R3")
# Each order of the dealers, twice. So each deals at each table on four of the twelve nights.
LISTS = list(permutations(("301", "302", "303"))) * 2
FIRST, LAST = 14, 25
SPAN = {"since": "2026-03-14", "until": "2026-03-25"}


def post(pit, table, dealer):
    post_staff(pit.act(), table=pit.table(table), dealer=dealer and pit.person(dealer))


@played_once
def twelve_nights(pit):
    """From 20:00 to 21:00 Mr Sly is wherever 301 deals, and Mrs Still is always at R1.

    Each night he brings 100, bets 10 on 37 rounds, and leaves with 400.
    """
    desk = Desk(pit)
    sly, still = desk.add("Mr Sly"), desk.add("Mrs Still")
    for table in TABLES:
        pit.house.add_table(table)
        pit.open(table)
        post(pit, table, None)
    for day, dealers in enumerate(LISTS, FIRST):
        seats = {sly: TABLES[dealers.index("301")], still: "R1"}
        pit.at(day, 20)
        for table, dealer in zip(TABLES, dealers, strict=True):
            post(pit, table, dealer)
        for player, table in seats.items():
            desk.sit(player, table, chips_in=100)
        pit.at(day, 21)
        for player, table in seats.items():
            desk.rate(player, table, chips_out=400, average_bet=10, rounds=37)
        for table in TABLES:
            post(pit, table, None)
    pit.at(LAST + 1, 13)
    return sly
