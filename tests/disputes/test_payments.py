"""Every payment on a dispute is in exactly one result or adjustment, and agrees with the claim."""

from datetime import datetime

import pytest

from casino.house.models import Day
from casino.records import journal
from casino.records.models import Revision, Status
from casino.records.operations import Paper
from casino.records.players import NewPlayer
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tables.disputes.queries import deadlines, reports
from tables.players.models import DeskPayment
from tests.pages.posting import visit
from tests.pit import DAY, ZONE

NEXT_DAY = DAY.replace(day=15)


def paper(hour, minute=0, day=14, number="31"):
    return Paper(number, datetime(2026, 3, day, hour, minute, tzinfo=ZONE))


def adjustments(pit, as_of=None):
    """Each as (day of the month, shift, amount), from every shift's own report."""
    return [
        (day.date.day, shift.name, each.amount // 100)
        for day in Day.objects.all()
        for shift in day.shifts.all()
        for each in reports.in_report([shift], as_of=as_of).adjustments
    ]


def finish_the_day(pit):
    pit.at(14, 20)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    pit.at(15, 12)


STATES = {
    "closed": lambda pit: pit.close("AR1"),
    "counted": lambda pit: pit.shift_count("AR1", sign=False),
    "closing": lambda pit: pit.write("AR1", "closing_sheet", pit.par("AR1"), "101"),
    "locked": lambda pit: pit.lid("AR1", locked=True),
}


@pytest.mark.parametrize("state", STATES)
def test_a_table_that_is_not_in_play_pays_nothing_and_the_cash_desk_does(pit, desk, state):
    dispute = desk.open(claimed=150)
    STATES[state](pit)
    with pytest.raises(Refused, match="Pay at the cash desk") as refused:
        desk.decide(dispute, payment=150, paid_at="table")
    assert (refused.value.field, desk.case(dispute).paid) == ("paid_at", 0)
    pit.finish(desk.decide(dispute, payment=150, paid_at="cash_desk"))
    assert adjustments(pit) == [(14, "Early", -150)]


def test_a_decision_that_pays_nothing_needs_no_open_table(pit, desk):
    dispute = desk.open(claimed=150)
    pit.close("AR1")
    assert desk.decide(dispute, "rejected").status == Status.IN_EFFECT


def test_a_payment_at_the_table_from_paper_goes_into_the_period_that_was_open_then(pit, desk):
    dispute, period = desk.open(claimed=150), pit.table("AR1").period
    pit.at(14, 20)
    pit.close("AR1")
    pit.at(14, 21)
    with pytest.raises(Invalid, match="AR1 was not open at 20:30"):
        desk.decide(dispute, payment=150, paper=paper(20, 30))
    decision = desk.decide(dispute, payment=150, paper=paper(19))
    assert (decision.period, decision.status) == (period, Status.PENDING)
    assert deadlines.open_disputes()[0].waiting_for == "A manager to sign the late decision"
    with pytest.raises(Refused, match="waits for a manager"):
        desk.decide(dispute, "rejected")
    pit.finish(decision)
    assert (desk.case(dispute).paid, adjustments(pit)) == (15_000, [])


def test_a_manager_who_decides_a_late_one_needs_no_second_manager(pit, desk):
    dispute = desk.open(claimed=150)
    finish_the_day(pit)
    assert pit.fresh(desk.decide(dispute, by="601", payment=150, paper=paper(19))).status == Status.IN_EFFECT


def test_a_desk_payment_from_paper_revises_the_day_that_its_time_is_in(pit, desk):
    dispute = desk.open(claimed=150)
    finish_the_day(pit)
    signed_off = journal.head().entry
    pit.start_day(NEXT_DAY)
    decision = pit.finish(desk.decide(dispute, payment=150, paid_at="cash_desk", paper=paper(19)))
    assert (adjustments(pit), adjustments(pit, signed_off)) == ([(14, "Early", -150)], [])
    assert decision.signatures.filter(place="manager").exists()
    assert Revision.objects.filter(day=pit.day(), shift=None, cause=decision).exists()


def test_a_paper_timed_outside_every_gaming_day_is_refused(desk):
    with pytest.raises(Invalid, match="No gaming day"):
        desk.decide(desk.open(), payment=150, paid_at="cash_desk", paper=paper(19, day=2))


@pytest.mark.both_databases
@pytest.mark.parametrize("count_first", [True, False])
@pytest.mark.parametrize(("minute", "shift"), [(5, "Early"), (30, "Late")])
def test_a_desk_payment_and_a_shift_count_from_paper_are_entered_in_either_order(
    pit, desk, count_first, minute, shift
):
    dispute = desk.open(claimed=150)
    pit.at(14, 23)
    steps = [
        lambda: desk.count_from_paper(paper(22, 10)),
        lambda: pit.finish(desk.decide(dispute, payment=150, paid_at="cash_desk", paper=paper(22, minute))),
    ]
    for step in steps if count_first else reversed(steps):
        step()
    assert (adjustments(pit), verify().findings) == ([(14, shift, -150)], [])


def test_a_payment_that_a_paper_count_moves_into_the_next_day_is_in_that_day_alone(pit, desk):
    dispute = desk.open(claimed=150)
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(15, 14)
    decision = pit.finish(desk.decide(dispute, payment=150, paid_at="cash_desk", paper=paper(13, day=15)))
    before = journal.head().entry
    desk.count_from_paper(paper(12, day=15))
    assert (adjustments(pit, before), adjustments(pit)) == ([(14, "Late", -150)], [(15, "Early", -150)])
    assert any(str(decision) in each.text and "now counts in" in each.text for each in pit.exceptions())
    pit.void(decision)
    assert adjustments(pit) == []


def test_a_desk_payment_stays_in_the_shift_of_its_decision_however_late_it_is_signed(pit, desk):
    decision = desk.decide(desk.open(claimed=150), payment=150, paid_at="cash_desk")
    pit.at(14, 22)
    pit.shift_count("AR1")
    pit.finish(decision)
    assert adjustments(pit) == [(14, "Early", -150)]


@pytest.mark.parametrize(("paid_at", "adjusted"), [("table", []), ("cash_desk", [(14, "Early", -150)])])
def test_a_reissued_decision_stays_where_the_money_was_paid(pit, desk, paid_at, adjusted):
    dispute = desk.open(claimed=150, player=NewPlayer(name="Ana"))
    first = pit.finish(desk.decide(dispute, payment=150, paid_at=paid_at))
    finish_the_day(pit)
    pit.start_day(NEXT_DAY)
    pit.void(first)
    assert f"replaces={first.pk}" in visit("101", first).html
    again = pit.finish(desk.decide(dispute, payment=150, paid_at=paid_at, replaces=pit.fresh(first)))
    assert (again.period, again.is_late, adjustments(pit)) == (first.period, True, adjusted)
    assert [each.cash_day for each in DeskPayment.objects.filter(record=again)] == [DAY] * len(adjusted)


def test_a_reissue_keeps_its_paper_and_is_of_the_same_dispute(pit, desk):
    dispute, other = desk.open(claimed=150), desk.open(claimed=150)
    pit.at(14, 22)
    pit.shift_count("AR1")
    terms = {"payment": 150, "paid_at": "cash_desk"}
    first = desk.decide(dispute, **terms, paper=paper(19))
    pit.void(first)
    with pytest.raises(Invalid, match="not a void decision on Dispute 2"):
        desk.decide(other, **terms, replaces=pit.fresh(first))
    again = pit.finish(desk.decide(dispute, **terms, replaces=pit.fresh(first)))
    assert (again.paper_number, adjustments(pit)) == ("31", [(14, "Early", -150)])


def test_the_page_of_a_closed_table_offers_the_table_only_for_a_paper(pit, desk):
    address = f"/do/dispute-decision/?dispute={desk.open(claimed=150).pk}"
    assert "paid_at" in [control.name for control in visit("101", address).response.context["form"].unfolded]
    pit.close("AR1")
    form = visit("101", address).response.context["form"]
    assert "paid_at" in [control.name for control in form.folds[0].controls]
    assert form.typed["paid_at"] == ["cash_desk"]


@pytest.mark.parametrize(
    ("outcome", "payment"),
    [
        ("upheld", 0),
        ("upheld", 49),
        ("upheld", 51),
        ("partly", 0),
        ("partly", 50),
        ("partly", 5000),
        ("goodwill", 51),
    ],
)
def test_only_a_manager_with_a_reason_departs_from_the_claim(pit, desk, outcome, payment):
    dispute = desk.open(claimed=50)
    with pytest.raises(Forbidden, match=r"claim of 50\.00.*a manager"):
        desk.decide(dispute, outcome, payment=payment)
    with pytest.raises(Invalid, match=r"claim of 50\.00") as refused:
        desk.decide(dispute, outcome, by="601", payment=payment, reason=" ")
    assert refused.value.field == "reason"
    desk.decide(dispute, outcome, by="601", payment=payment)
    assert [each.kind for each in pit.exceptions()] == ["dispute_departure"]


@pytest.mark.parametrize(
    ("opened", "terms"),
    [
        ({}, {"outcome": "upheld", "payment": 50}),
        ({}, {"outcome": "partly", "payment": "49.99"}),
        ({}, {"outcome": "goodwill", "payment": 50}),
        ({}, {"outcome": "rejected"}),
        ({"held": 50}, {"outcome": "upheld", "held_to": "player"}),
        ({"held": 10}, {"outcome": "upheld", "held_to": "player", "payment": 40}),
        ({"held": 10}, {"outcome": "upheld", "held_to": "player", "payment": 50}),
        ({"held": 50}, {"outcome": "partly", "held_to": "shared"}),
    ],
)
def test_a_pit_boss_decides_what_agrees_with_the_claim(pit, desk, opened, terms):
    assert desk.decide(desk.open(claimed=50, **opened), **terms).status == Status.IN_EFFECT
    assert pit.exceptions() == []


def test_what_was_paid_before_an_appeal_counts_towards_the_claim(desk):
    dispute = desk.open(claimed=20)
    desk.decide(dispute, "partly", by="201", payment=5)
    desk.pass_up(dispute, "pit_boss")
    with pytest.raises(Forbidden, match=r"25\.00"):
        desk.decide(dispute, payment=20)
    desk.decide(dispute, payment=15)
    assert desk.case(dispute).paid == 2000


def test_the_rules_may_give_more_than_was_claimed(desk):
    dispute = desk.open(claimed=5)
    desk.note(dispute, payout_check=desk.check(stake=10, recorded=340))
    assert desk.decide(dispute, payment=10, reason="").summary.endswith("upheld, by the rules")


def test_a_claim_written_up_afterwards_agrees_with_the_decision_too(desk):
    dispute = desk.open()
    desk.decide(dispute, payment=20)
    with pytest.raises(Refused, match=r"claim of 50\.00.*pass it up"):
        desk.note(dispute, claimed=50)
    desk.note(dispute, claimed=20)
    assert desk.case(dispute).claimed == 2000


def test_a_paper_count_that_a_manager_signs_moves_a_desk_payment_in_a_day_that_is_signed_off(pit, desk):
    dispute = desk.open(claimed=150)
    pit.at(14, 23)
    pit.finish(desk.decide(dispute, payment=150, paid_at="cash_desk"))
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    signed_off = journal.head().entry
    desk.count_from_paper(paper(22, 10))
    assert (adjustments(pit, signed_off), adjustments(pit)) == ([(14, "Early", -150)], [(14, "Late", -150)])
    assert Revision.objects.filter(entry=journal.head().entry).count() == 3
