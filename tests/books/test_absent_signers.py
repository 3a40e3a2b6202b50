"""The books, when whoever should sign is late, absent or needed twice."""

import pytest

from casino.records import signing, voids
from casino.refusals import Refused
from floats.tills.operations import setup
from office.setup.operations.staff import change_staff
from tests.books.desk import CASH, CHIPS
from tests.pages.posting import visit

TWO_CASH, TWO_CHIPS = "Assets:Tills:Two:Cash", "Assets:Tills:Two:Chips"


def nobody(pit, record, place="cashier", by="101"):
    signing.mark_nobody(
        pit.act(by), shown=pit.shown(record), place=place, reason="Gone home", signer=pit.signer(by)
    )
    return pit.fresh(record)


def attest(pit, record, absent, place="cashier"):
    signing.attest(
        pit.act("701"),
        shown=pit.shown(record),
        place=place,
        absent=pit.person(absent),
        reason="Gone home",
        manager=pit.signer("701"),
        witness=pit.signer("102"),
    )
    return pit.fresh(record)


def override(pit, record, place, staff):
    voids.override(
        pit.act("701"),
        record=record,
        place=place,
        staff=pit.person(staff),
        reason="Ill",
        signer=pit.signer("701"),
    )
    return pit.fresh(record)


def signed(pit, record, **places):
    for place, number in places.items():
        record = pit.sign(record, place, number)
    return record


def test_a_drop_that_no_cashier_accepted_is_not_the_shortage_of_the_one_who_went_home(pit, desk):
    pit.open("AR1")
    pit.close("AR1")
    box = pit.soft_count("AR1", {100: 45}, sign=False)
    closing = desk.count(20_000, 50_000, occasion="close")
    assert desk.out_by(closing) == {}
    box = signed(pit, box, counter_1="801", counter_2="802", supervisor="101")
    assert nobody(pit, box).status == "in_effect"
    assert desk.out_by(closing) == {}


def test_a_fill_with_no_cashier_does_not_restate_the_count_of_the_one_who_went_home(pit, desk):
    pit.open("AR1")
    fill = pit.sign(pit.fill("AR1", {100: 30}, sign=False), "pit_boss", "101")
    closing = desk.count(20_000, 50_000, occasion="close")
    pit.finish(nobody(pit, fill))
    morning = desk.count(20_000, 47_000, by="402", occasion="open")
    assert (desk.out_by(closing), desk.out_by(morning)) == ({}, {})


def test_an_attested_fill_is_not_put_before_its_cashier_took_the_till(pit, desk):
    pit.open("AR1")
    fill = pit.sign(pit.fill("AR1", {100: 30}, sign=False), "pit_boss", "101")
    handover = desk.hand_over(20_000, 50_000)
    # 402 gives out the chips, forgets to sign, closes the till and goes home.
    closing = desk.count(20_000, 47_000, by="402", occasion="close")
    pit.finish(attest(pit, fill, "402"))
    assert (desk.out_by(handover), desk.out_by(closing)) == ({}, {})


def test_an_attested_soft_count_goes_into_the_till_that_its_cashier_held(pit, desk):
    pit.open("AR1")
    pit.close("AR1")
    box = pit.soft_count("AR1", {100: 45}, sign=False)
    desk.add_till("Two", "402")
    box = signed(pit, box, counter_1="801", counter_2="802", supervisor="101")
    attest(pit, box, "402")
    assert (desk.balances()[CASH], desk.balances()[TWO_CASH]) == (20_000, 4500)


def test_attesting_with_two_tills_and_no_count_in_between(pit, desk):
    desk.add_till("Two", "402")
    pit.open("AR1")
    credit = signed(
        pit, pit.credit("AR1", {100: 7}, sign=False), pit_boss="101", dealer="301", inspector="201"
    )
    closing = desk.count(0, 700, till="Two", by="402", occasion="close")
    attest(pit, credit, "402")
    assert (desk.out_by(closing), desk.balances()[TWO_CHIPS], desk.balances()[CHIPS]) == ({}, 700, 50_000)


def test_the_desks_own_forms_with_an_absent_holder(pit, closed):
    opening = closed.open_books(sign=False)
    pit.finish(nobody(pit, opening, by="701"))
    assert closed.till().cashier is None
    closed.count(20_000, 50_000, occasion="open")
    expense = closed.expense(120, by="701", sign=False)
    pit.finish(override(pit, expense, "desk_or_manager", "402"))
    moved = closed.transfer(1000, "Main", "Safe", by="701", sign=False)
    pit.finish(override(pit, moved, "handed_over", "402"))
    count = closed.hand_over(18_880, 50_000, by="402", sign=False)
    attest(pit, count, "401")
    assert (closed.till().cashier.number, closed.out_by(count)) == ("402", {})


def test_what_a_cashier_takes_while_their_opening_count_waits_for_a_signature_is_in_their_till(pit, desk):
    setup.add_till(pit.act("701"), name="Two")
    opening = desk.count(0, till="Two", by="402", occasion="open", sign=False)
    pit.open("AR1")
    pit.credit("AR1", {100: 7}, sign={"cashier": "402"})
    desk.deposit(desk.player(), 500, by="402")
    pit.finish(opening)
    main, two = desk.count(20_000, 50_000), desk.count(500, 700, till="Two", by="402")
    assert (desk.out_by(main), desk.out_by(two)) == ({}, {})


def test_a_drop_that_was_accepted_stays_in_the_till_when_its_unfinished_count_is_written_again(pit, desk):
    pit.open("AR1")
    pit.close("AR1")
    box = signed(
        pit, pit.soft_count("AR1", {100: 45}, sign=False), counter_1="801", counter_2="802", cashier="401"
    )
    first = desk.hand_over(24_500, 50_000)
    assert desk.out_by(first) == {}
    pit.void(box, reason="A slip was not ticked", by="101")
    pit.soft_count(pit.boxes("AR1")[0], {100: 45}, replaces=pit.fresh(box), sign={"cashier": "401"})
    second = desk.count(24_500, 50_000, by="402")
    assert (desk.out_by(first), desk.out_by(second)) == ({}, {})


def test_a_fill_that_reached_its_table_before_a_count_had_left_the_till_by_then(pit, desk):
    pit.open("AR1")
    fill = signed(pit, pit.fill("AR1", {100: 30}, sign=False), pit_boss="101", dealer="301")
    count = desk.count(20_000, 47_000)
    pit.finish(nobody(pit, fill))
    assert (desk.out_by(count), desk.held()) == ({}, (20_000, 47_000))


def test_the_only_manager_signs_once_for_the_till_that_they_hold_and_a_witness_signs_too(pit, desk):
    change_staff(pit.act("701"), staff=pit.person("701"), roles={"casino_manager", "cashier"})
    desk.hand_over(20_000, 50_000, to="701")
    change_staff(pit.act("701"), staff=pit.person("601"), roles={"pit_boss"})
    given = {"by": "701", "sign": False}
    for voucher in (desk.transfer(10_000, "Main", "Bank", **given), desk.expense(120, **given)):
        assert voucher.place_codes == "witness manager"
        signed(pit, voucher, manager="701", witness="101")
    assert desk.held() == (9880, 50_000)


def test_nobody_else_can_be_named_to_take_a_till(pit, desk):
    pit.house.add_person("403", "cashier")
    count = desk.hand_over(20_000, 50_000, sign=False)
    with pytest.raises(Refused, match="void it and count again"):
        override(pit, count, "incoming_cashier", "403")
    assert "Let someone else finish" not in visit("701", count.get_absolute_url()).text


def test_an_attested_credit_follows_an_opening_count_that_is_signed_later(pit, desk):
    setup.add_till(pit.act("701"), name="Two")
    pit.open("AR1")
    credit = signed(
        pit, pit.credit("AR1", {100: 7}, sign=False), pit_boss="101", dealer="301", inspector="201"
    )
    opening = desk.count(0, till="Two", by="402", occasion="open", sign=False)
    attest(pit, credit, "402")
    pit.finish(opening)
    assert (desk.balances()[TWO_CHIPS], desk.held()) == (700, (20_000, 50_000))
