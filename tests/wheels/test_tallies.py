"""A tally gives a count for each pocket, and no order."""

from collections import Counter

import pytest

from casino.chance.wheels import check
from casino.records.content import content_of
from casino.records.verification import verify
from casino.refusals import Refused
from surveillance.wheels import operations, queries, tasks
from tests.api.caller import signed_in
from tests.audit.desk import Desk
from tests.wheels.test_odds import spun
from tests.wheels.test_wheels import alarms, counts, rows_of

pytestmark = pytest.mark.both_databases

HEAVY_17 = [str(pocket) for pocket in range(37) for _ in range(600 if pocket == 17 else 270)]
SPINS = spun(3_000)


@pytest.fixture
def wheel(pit):
    return operations.add_wheel(pit.act("501"), name="W-1", table=pit.table("AR1"))


@pytest.fixture
def listed(pit, wheel):
    def enter(spins, **options):
        numbers = " ".join(spins)
        return operations.list_spins(pit.act("501"), wheel=wheel, numbers=numbers, source="a.csv", **options)

    return enter


@pytest.fixture
def tally(listed):
    return lambda spins, **options: listed(sorted(spins), in_order=False, **options)


def test_a_tally_is_tested_on_its_counts_and_its_order_raises_no_doubt():
    found = check([], 37, tallied=HEAVY_17)
    assert (found.spins, round(found.chi_square, 2), found.suspects) == (10_320, 379.88, ("17",))
    assert found.doubts == ()
    assert found.verdict.endswith("Have the wheel examined.")


def test_a_tally_with_no_zero_is_still_doubted():
    (doubt,) = check([], 37, tallied=HEAVY_17[270:]).doubts
    assert doubt.startswith("0 never comes up")


def test_a_tally_alarms_and_its_record_and_the_page_say_what_it_is(pit, wheel, tally):
    record = tally(HEAVY_17)
    tasks.sweep_spins()
    assert record.summary == "Tally of 10,320 spins of wheel W-1"
    assert ("Tally, in no order", "Yes") in [(fact.label, fact.text) for fact in content_of(record).facts]
    assert alarms(pit, "501")[0].endswith("favouring 17. Have the wheel examined.")
    assert "· tally" in signed_in("501").get(wheel.get_absolute_url()).text
    assert verify().ok


@pytest.mark.parametrize("options", [{}, {"only_new": True}, {"all_new": True}])
def test_the_same_tally_is_refused_whatever_the_order_of_its_rows(listed, tally, options):
    tally(HEAVY_17)
    with pytest.raises(Refused, match="already has this tally, as Spin list 1"):
        listed(HEAVY_17[::-1], in_order=False, **options)


def test_a_voided_tally_can_be_entered_again(pit, wheel, tally):
    Desk(pit).void(tally(SPINS))
    tally(SPINS)
    assert counts(wheel) == Counter(SPINS)


def test_tallies_lists_and_logs_add_up_and_only_ordered_spins_are_doubted(pit, wheel, listed, tally):
    second, smaller, typed, logged = spun(3_000, seed=2), spun(400, seed=3), spun(300, seed=4), ["5"] * 12
    tally(SPINS), listed(typed), tally(second), tally(smaller)
    assert queries.checked(wheel).check.doubts == ()
    Desk(pit).audit(*rows_of(logged))
    tasks.sweep_spins()
    listed(["8"] * 12)
    assert counts(wheel) == Counter(SPINS + second + smaller + typed + logged + ["8"] * 12)
    assert queries.checked(wheel).check.doubts == check(typed + ["8"] * 12 + logged).doubts != ()


def test_a_running_tally_is_asked_about_and_then_adds_only_what_is_new(wheel, tally):
    tally(SPINS[:1_000])
    with pytest.raises(Refused, match=r"at least that of Spin list 1.*only 1,000 of these 2,000") as asked:
        tally(SPINS[:2_000])
    assert asked.value.field == "only_new"
    tally(SPINS[:2_000], only_new=True)
    last = tally(SPINS, only_new=True)
    assert last.summary == "Tally of 3,000 spins of wheel W-1, 1,000 of them since Spin list 2"
    assert counts(wheel) == Counter(SPINS)
    assert verify().ok


def test_a_larger_tally_of_other_spins_counts_whole_once_that_is_said(wheel, tally):
    tally(spun(100, seed=2))
    tally(SPINS, all_new=True)
    assert counts(wheel) == Counter(SPINS + spun(100, seed=2))


@pytest.mark.parametrize(("voided", "left"), [(0, 3_000), (1, 3_000), (2, 2_000)])
def test_a_running_tally_stands_at_its_latest_reading_that_is_not_void(pit, wheel, tally, voided, left):
    records = [tally(SPINS[:spins], only_new=True) for spins in (1_000, 2_000, 3_000)]
    Desk(pit).void(records[voided])
    assert counts(wheel) == Counter(SPINS[:left])


def test_a_running_tally_leaves_out_what_it_held_before_a_service(pit, wheel, tally):
    tally(SPINS[:1_000])
    operations.service_wheel(pit.act("601"), wheel=wheel, reason="Levelled")
    tally(SPINS, only_new=True)
    assert counts(wheel) == Counter(SPINS[1_000:])


def test_a_running_tally_cannot_go_on_from_a_reading_that_has_been_passed(tally):
    tally(SPINS[:500])
    tally(SPINS[:600] + ["5"] * 200, only_new=True)
    with pytest.raises(Refused, match="same spins as Spin list 2"):
        tally(SPINS, only_new=True)


@pytest.mark.parametrize("again", [SPINS[:2_500], [*SPINS[5:], "0"]], ids=["older copy", "corrected"])
def test_a_tally_that_is_too_like_another_for_chance_is_asked_about(tally, again):
    tally(SPINS)
    with pytest.raises(Refused, match="same spins as Spin list 1"):
        tally(again)


def test_a_list_and_its_own_tally_are_not_both_counted(listed, tally):
    listed(SPINS)
    with pytest.raises(Refused, match="same spins as Spin list 1"):
        tally(SPINS)
    tally(other := spun(3_000, seed=2))
    with pytest.raises(Refused, match="same spins as Spin list 2"):
        listed(other)


def test_a_tally_of_the_logged_spins_is_not_counted_as_well(pit, tally):
    Desk(pit).audit(*rows_of(SPINS[:60]))
    tasks.sweep_spins()
    with pytest.raises(Refused, match="same spins as the audited logs"):
        tally(SPINS[:60])
