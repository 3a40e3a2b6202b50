from random import Random

import pytest

from benchmarks import pairs as benchmark
from casino.chance.pairs import DAY, Stay, Stint, screen, together

HOUSE = benchmark.HOUSES[0]


@pytest.fixture(scope="module")
def month():
    rng = Random("a month")
    return benchmark.break_lists(HOUSE, rng), benchmark.fair_players(HOUSE, rng)


def rotation(nights):
    """Eight dealers at eight tables, shuffled each night, for the hour from minute 0."""
    rng = Random(1)
    return [
        Stint(table, dealer, night * DAY, night * DAY + 60)
        for night in range(nights)
        for table, dealer in enumerate(rng.sample(range(8), 8))
    ]


def following(stints, minutes=60):
    return [Stay(1, each.table, each.start, each.start + minutes) for each in stints if each.dealer == 0]


def test_a_stay_is_cut_at_each_change_of_dealer():
    stints = [Stint(1, 7, 0, 20), Stint(1, 8, 20, 40), Stint(1, 9, 60, 80), Stint(1, 7, 80, 100)]
    assert list(together(stints, Stay(1, 1, 20, 70))) == [Stint(1, 8, 20, 40), Stint(1, 9, 60, 70)]
    assert list(together(stints, Stay(1, 1, 30, 30))) == []


def test_a_fair_month_names_nobody(month):
    tested, leads = screen(*month)
    assert tested > 1000
    assert leads == []


def test_half_of_twenty_hours_with_one_dealer_names_that_pair_alone(month):
    stints, crowd = month
    planted = benchmark.planted_player(HOUSE, stints, 4, 1 / 2, Random(1))
    tested, (lead,) = screen(stints, crowd + planted)
    assert (lead.dealer, lead.player, lead.minutes, lead.played) == (4, benchmark.PLANTED, 600, 1200)
    # The benchmark saves time by screening the planted player apart from the rest.
    alone = screen(stints, planted)
    assert alone.leads == [pytest.approx(lead, rel=1e-9, abs=0)]
    assert alone.tested + screen(stints, crowd).tested == tested


@pytest.mark.parametrize(("minutes", "named"), [(14, []), (15, [180])])
def test_under_three_hours_together_is_never_named(minutes, named):
    stints = rotation(12)
    assert [lead.minutes for lead in screen(stints, following(stints, minutes)).leads] == named


def test_a_dealer_who_is_always_at_the_players_table_is_expected_there():
    stints = [each._replace(dealer=each.table) for each in rotation(25)]
    assert screen(stints, following(stints)).leads == []


def test_nothing_is_tested_without_both_postings_and_play():
    assert screen([], [Stay(1, 1, 0, 600)]) == screen(rotation(3), []) == (0, [])
    assert screen(rotation(3), [Stay(1, 99, 0, 600)]) == (0, [])
