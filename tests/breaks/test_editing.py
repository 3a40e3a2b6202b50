from datetime import date

import pytest

from casino.house.models import Shift as ShiftRow
from casino.records import journal
from casino.records.models import Notice
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from tables.breaks import operations
from tables.breaks.models import Override
from tables.breaks.operations import Stale
from tables.breaks.queries import proposals, status, who_was_where
from tables.breaks.queries.proposals import NeedsReason
from tables.staffing.models import Connection
from tests.players.desk import Desk
from tests.records.test_at_once import at_once


def test_a_choice_swaps_two_dealers_and_locks_the_one_chosen(planned):
    first, second = planned.holder("AR1", 4), planned.holder("BJ1", 4)
    planned.put(first, 4, "BJ1")
    night = planned.night
    assert (night.cell(first, 4)[:2], night.cell(second, 4)[:2]) == (("BJ1", True), ("AR1", False))


def test_whoever_is_displaced_is_not_swapped_onto_a_game_that_they_lack(shift):
    shift.grade("302", "blackjack")
    shift.put("301", 2, "AR1")
    shift.put("302", 2, "BJ1")
    shift.lock("302", 2, locked=False)
    shift.put("301", 2, "BJ1")
    assert shift.rows["302"][2] == "break"


def test_a_tap_offers_only_the_posts_that_this_person_may_take(shift):
    shift.grade("302", "blackjack")

    def fitting(number):
        return [o.post.name for o in proposals.offers(shift.night, shift.pit.person(number), 2) if o.fits]

    assert (fitting("301"), fitting("302")) == (["AR1", "BJ1", "AR2"], ["BJ1"])
    assert (fitting("201"), fitting("351")) == (["AR1+BJ1 insp", "AR2 insp"], ["AR1 chip"])


@pytest.mark.parametrize(("last_dealt", "warns"), [(date(2025, 3, 14), True), (date(2025, 9, 1), False)])
def test_a_dealer_sent_to_a_game_not_dealt_for_a_year_is_warned_of(shift, last_dealt, warns):
    shift.grade("301", "blackjack", last_dealt=last_dealt)
    if warns:
        with pytest.raises(NeedsReason, match="Faraji Said has not dealt blackjack"):
            shift.put("301", 2, "BJ1")
        assert shift.rows["301"][2] == "off"
    shift.put("301", 2, "BJ1", reason="Refreshed this afternoon")
    assert (shift.rows["301"][2], Override.objects.count()) == ("BJ1", int(warns))


def test_a_broken_rule_needs_a_reason_that_outlives_the_cell(shift):
    with pytest.raises(NeedsReason, match="without a break"):
        shift.put("301", 0, "AR1", slots=4, reason="  ")
    before = journal.head().entry
    shift.put("301", 0, "AR1", slots=4, reason="The player asked for him")
    assert status.faults(shift.night) == []
    assert status.cautions(shift.night)[0].endswith("Reason: The player asked for him")
    shift.undo()
    early = ShiftRow.objects.filter(name="Early")
    (kept,) = who_was_where.in_report(early, as_of=journal.head().entry)
    assert (kept.by, kept.staff, kept.reason) == (
        "Amina Juma (101)",
        "Faraji Said (301)",
        "The player asked for him",
    )
    assert (
        who_was_where.in_report(early, as_of=before)
        == who_was_where.in_report(ShiftRow.objects.filter(name="Late"))
        == []
    )
    assert verify().findings == []


def test_a_rule_that_is_already_broken_at_one_table_still_needs_a_reason_at_another(shift):
    shift.put("301", 2, "AR1")
    shift.grade("301", "blackjack")
    shift.put("301", 2, "AR1")
    with pytest.raises(NeedsReason, match="AR2 needs grade 1"):
        shift.put("301", 2, "AR2")


def test_moving_someone_who_is_locked_needs_a_reason(shift):
    shift.put("301", 2, "AR1")
    with pytest.raises(NeedsReason, match="Faraji Said is locked at AR1"):
        shift.put("302", 2, "AR1", by="102")


@pytest.mark.parametrize(
    ("number", "slot", "post", "said"),
    [
        ("301", 2, "break", "is over"),
        ("301", 30, "break", "0 to 29"),
        ("301", 5, "AR9", "The posts then are: AR1, BJ1"),
        ("401", 5, "AR1", "not on this list"),
    ],
)
def test_what_no_reason_excuses(planned, number, slot, post, said):
    planned.at(13)
    with pytest.raises(Refused, match=said):
        planned.put(number, slot, post, reason="Because")


def test_a_reason_that_cannot_be_stored_is_refused(shift):
    with pytest.raises(Invalid):
        shift.put("301", 0, "AR1", slots=4, reason="a\0b")


def test_undo_takes_back_one_s_own_changes_in_turn(planned):
    start = planned.night.cells
    planned.put(planned.holder("AR1", 4), 4, "BJ1")
    middle = planned.night.cells
    planned.put(planned.holder("AR1", 8), 8, "break")
    with pytest.raises(Refused, match="no change to undo"):
        planned.undo(by="102")
    planned.undo()
    assert planned.night.cells == middle
    planned.undo()
    assert planned.night.cells == start


def test_undo_leaves_the_past_and_never_overwrites_a_colleague(planned):
    number = planned.holder("AR1", 8)
    planned.put(number, 8, "break")
    planned.put(number, 8, "off", by="102")
    with pytest.raises(Stale, match="changed since"):
        planned.undo()
    planned.at(15)
    with pytest.raises(Refused, match="in the past"):
        planned.undo(by="102")


def test_undo_never_puts_two_people_at_one_post(shift):
    shift.put("301", 2, "AR1")
    shift.put("301", 2, "break")
    shift.put("302", 2, "AR1", by="102")
    with pytest.raises(Refused, match="already at AR1"):
        shift.undo()


def test_a_change_sent_twice_is_made_once(planned):
    staff = planned.pit.person("301")
    sent = [
        operations.lock_cell(planned.pit.act(key="k"), staff=staff, slot=4, locked=True) for _ in range(2)
    ]
    assert (sent[0], planned.night.version) == (sent[1], 2)


@pytest.mark.both_databases
@pytest.mark.usefixtures("transactional_db")
def test_two_pit_bosses_editing_at_once_lose_nothing(shift):
    def choice(by, number, slot, post):
        act, staff = shift.pit.act(by), shift.pit.person(number)
        return lambda: operations.set_cell(act, staff=staff, slot=slot, post=post, version=0)

    apart = [
        choice(by, "301", slot, "AR1") for slot, by in zip((2, 4, 6, 8), ("101", "102") * 2, strict=True)
    ]
    one_cell = [choice("101", "302", 10, "AR1"), choice("102", "302", 10, "BJ1")]
    one_post = [choice("101", "303", 12, "AR2"), choice("102", "304", 12, "AR2")]
    answers = at_once(*apart, *one_cell, *one_post)
    lost = [isinstance(answer, Stale) for answer in answers]
    assert (lost[:4], sum(lost[4:6]), sum(lost[6:])) == ([False] * 4, 1, 1)
    rows = shift.rows
    assert [rows["301"][slot] for slot in (2, 4, 6, 8)] == ["AR1"] * 4
    assert (rows["302"][10], shift.holder("AR2", 12)) == (
        "BJ1" if lost[4] else "AR1",
        "304" if lost[6] else "303",
    )
    assert "has just changed" in answers[lost.index(True)].message
    assert (shift.night.version, verify().findings) == (6, [])


def test_nobody_is_planned_where_their_relative_plays_and_overruling_that_is_told(planned):
    pit, number = planned.pit, planned.holder("AR1", 0)
    cousin = Desk(pit).add("Rafael Quintero")
    with journal.writing("declare", by=None, now=pit.now):
        journal.add(Connection(staff=pit.person(number), player=cousin, kind="relative", declared_at=pit.now))
    pit.click("AR1", 100, player=cousin)
    assert "A relative or friend" in status.faults(planned.night)[0]
    planned.plan()
    assert ("AR1" in planned.rows[number], planned.bare()) == (False, [])
    with pytest.raises(Refused, match=r"cannot be undone now.*relative"):
        planned.undo()
    planned.put(number, 0, "AR1", reason="Nobody else knows the game")
    assert "surveillance" in Notice.objects.get(kind="relative_at_table").addressees
