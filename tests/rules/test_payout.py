import pytest

from casino.rules.payout import cut, make_up
from casino.rules.settlement import Conditions

CHIPS = [10000, 2500, 500, 250, 100]


def test_a_payout_takes_the_highest_chips_first():
    assert make_up(17500, CHIPS).pieces == ((10000, 1), (2500, 3))


@pytest.mark.parametrize("chips", [CHIPS, [2500, 1000], [5000, 2000, 250], [500], []])
def test_as_much_is_made_up_as_any_mix_of_the_chips_could_make(chips):
    reachable = {0}
    for amount in range(0, 16000, 50):
        if any(amount - chip in reachable for chip in chips):
            reachable.add(amount)
        made = make_up(amount, chips)
        assert (made.total, made.remainder) == (max(reachable), amount - max(reachable))


def test_a_colour_is_paid_in_colour_while_there_is_enough():
    made = make_up(17500, CHIPS, colour_value=500)
    assert (made.colour_pieces, made.pieces) == (35, ())


def test_a_part_payout_is_finished_in_value_chips():
    made = make_up(32500, CHIPS, colour_value=100, colour_available=125)
    assert made.lines(Conditions()) == ["Colour at 1 × 125 (6 stacks, 5 spread)", "100 × 2"]


def test_a_part_payout_keeps_colour_back_so_that_value_chips_can_finish_it():
    made = make_up(35, [25, 5], colour_value=1, colour_available=23)
    assert (made.colour_pieces, made.pieces, made.remainder) == (20, ((5, 3),), 0)


def test_quarters_are_cut_in_fours_and_what_no_chip_pays_is_said():
    assert make_up(22510, [2500]).lines(Conditions()) == [
        "25 × 9 (2 piles of 4, 1 behind)",
        "0.10 cannot be made up in these chips",
    ]


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (5, "5 spread"),
        (6, "2 piles of 3"),
        (9, "2 piles of 4, 1 behind"),
        (14, "2 piles of 5, 4 behind"),
        (19, "3 piles of 5, 4 behind"),
        (20, "1 stack"),
    ],
)
def test_chips_are_cut_so_that_the_count_shows(count, said):
    assert cut(count) == said


@pytest.mark.parametrize(("amount", "chips"), [(-1, [5]), (5, [0])])
def test_a_negative_payout_or_a_worthless_chip_is_refused(amount, chips):
    with pytest.raises(ValueError, match="cannot be negative"):
        make_up(amount, chips)
