import pytest

from casino.rules import roulette
from casino.rules.settlement import Conditions
from tests.rules.roulette.table import ROULETTE, ULTRA, gain, layout, pockets, settle, wager

SECTIONS = {
    "voisins": "0/2/3 0/2/3 25/26/28/29 25/26/28/29 4/7 12/15 18/21 19/22 32/35",
    "tiers": "5/8 10/11 13/16 23/24 27/30 33/36",
    "orphelins": "1 6/9 14/17 17/20 31/34",
    "jeu 0": "26 0/3 12/15 32/35",
}
# The wheel as its sections run, clockwise.
ARCS = "22 18 29 7 28 12 35 3 26 0 32 15 19 4 21 2 25|17 34 6|27 13 36 11 30 8 23 10 5 24 16 33|1 20 14 31 9"
WHEEL = ARCS.replace("|", " ").split()

COMPLETES = [
    ([0], 7, 17, 235),
    ([1, 3], 9, 27, 297),
    ([2], 12, 36, 396),
    ([*range(4, 32, 3), *range(6, 34, 3)], 9, 30, 294),
    (range(5, 33, 3), 12, 40, 392),
    ([34, 36], 6, 18, 198),
    ([35], 8, 24, 264),
]


@pytest.mark.parametrize("game", [ROULETTE, ULTRA], ids=["roulette", "ultra"])
@pytest.mark.parametrize("name", SECTIONS)
def test_a_section_is_the_sum_of_its_pieces_on_every_pocket(game, name):
    pieces = [piece.split("/") for piece in SECTIONS[name].split()]
    for pocket in pockets(game):
        due = sum(gain(game, piece, pocket) for piece in pieces)
        assert settle(name, len(pieces), pocket, game=game).net == due


def test_neighbours_cover_each_side_of_the_number_on_the_wheel():
    for at, number in enumerate(WHEEL):
        for reach in range(10):
            bet = roulette.parse_bet(ROULETTE, f"neighbours {number}+{reach}")
            assert set(bet.numbers) == set((WHEEL * 3)[37 + at - reach : 38 + at + reach])
            assert settle(bet.text, 2 * reach + 1, number).returned == 36


@pytest.mark.parametrize(("numbers", "stations", "pieces", "pays"), COMPLETES)
def test_the_table_of_complete_bets(numbers, stations, pieces, pays):
    for number in numbers:
        settled = settle(f"complete {number}", pieces, number)
        assert (len(settled.parts), settled.played, settled.net) == (stations, pieces, pays)


def test_a_complete_returns_36_pieces_for_each_station_that_wins():
    inside = [covered for covered in layout(ROULETTE).values() if len(covered) <= 6]
    for number in pockets(ROULETTE):
        stations = [covered for covered in inside if number in covered]
        for pocket in pockets(ROULETTE):
            settled = settle(f"complete {number}", sum(map(len, stations)), pocket)
            assert settled.returned == 36 * sum(pocket in covered for covered in stations)


def test_a_complete_is_explained_in_stations():
    assert settle("complete 17", 2000, 14).notes == (
        "4 stations × 36 × 50 = 7,200, which includes the winning 800 of the bet.",
    )
    ultra = settle("complete 17", 40, 17, game=ULTRA, multipliers="17x100")
    assert ultra.notes[0].startswith("11 stations × 36 × 1 + 100 on 17 = 496")


def test_paid_is_the_winnings_without_the_pieces_that_lost():
    settled = settle("voisins", 9, 0)
    assert (settled.paid, settled.net, settled.returned) == (22, 15, 24)


@pytest.mark.parametrize(("stake", "chip", "played"), [(2502, 1, 2500), (2800, 100, 2500), (4, 1, 0)])
def test_what_does_not_divide_into_pieces_is_handed_back(stake, chip, played):
    settled = settle("neighbours 5", stake, 0, at=Conditions(smallest_chip=chip))
    assert (settled.net, settled.handed_back) == (-played, stake - played)
    assert "does not divide into 5 pieces" in settled.notes[0]


def test_inside_bets_are_paid_from_six_line_to_straight_furthest_from_the_wheel_first():
    assert [part.label for part in settle("complete 17", 40, 17).parts] == [
        "Six line 16-21", "Six line 13-18", "Street 16/17/18",
        "Corner 16/17/19/20", "Corner 17/18/20/21", "Corner 13/14/16/17", "Corner 14/15/17/18",
        "Split 17/20", "Split 16/17", "Split 17/18", "Split 14/17", "Straight 17",
    ]  # fmt: skip


def test_a_round_is_paid_column_chances_dozen_completes_then_the_layout_top_chip_first():
    bets = ["17", "dozen 2", "1-18", "17", "complete 13", "black", "odd", "column 2", "red", "13-18", "3/4"]
    wagers = [wager(bet, 30, 17) for bet in bets]
    paying = roulette.order_of_paying(ROULETTE, wagers, roulette.settle_round(ROULETTE, wagers))
    assert [row for row, _ in paying] == [7, 6, 5, 2, 1, 4, 4, 9, 3, 0]
