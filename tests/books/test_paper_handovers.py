"""Who held a till is learnt late, from paper, after its new cashier has gone on with her work."""

import pytest

from casino.house.roles import Role
from casino.records.issuing import other_version
from casino.records.models import Status
from casino.records.verification import verify
from casino.refusals import Refused
from floats.tills.operations.vouchers import make_up_float
from floats.tills.queries.counts import by_cashier
from tests.books.desk import START
from tests.books.test_front_money import fail, held_and_owed
from tests.pages.posting import visit
from tests.pit import DAY, paper


@pytest.fixture(autouse=True)
def _two_tills(pit, desk, balanced):
    """401 holds Main, and 402 holds Two, which is empty. 403 holds none."""
    pit.house.add_person("403", Role.CASHIER)
    desk.add_till("Two", "402")
    pit.open("AR1")
    pit.at(14, 16)


def second_till(desk):
    return tuple(desk.balances()[f"Assets:Tills:Two:{part}"] for part in ("Cash", "Chips"))


def handed_over_at_three(desk, **options):
    return desk.hand_over(0, 0, till="Two", by="402", to="403", paper=paper("7", 14, 15), **options)


@pytest.mark.both_databases
def test_what_the_incoming_cashier_has_done_since_goes_to_her_till(pit, desk):
    pit.credit("AR1", {100: 7}, sign={"cashier": "403"})
    deposit = desk.deposit(desk.player(), 300, by="403")
    pit.close("AR1")
    pit.soft_count("AR1", {100: 45}, sign={"cashier": "403"})
    main = desk.count(*START["USD"])
    assert desk.out_by(main) == {"USD": -5500}
    handed_over_at_three(desk)
    assert (second_till(desk), desk.held(), desk.out_by(main)) == ((4800, 700), START["USD"], {})
    assert (pit.fresh(deposit).status, held_and_owed()) == (Status.VOID, {"Wong": (300, 0)})
    assert any("Deposit 1 is now Deposit 2" in each.text for each in pit.exceptions())
    assert verify().findings == []


def test_what_the_outgoing_cashier_has_done_since_goes_to_the_main_till(pit, desk):
    pit.credit("AR1", {100: 7}, sign={"cashier": "402"})
    desk.deposit(desk.player(), 300, by="402")
    handed_over_at_three(desk)
    assert (second_till(desk), desk.held()) == ((0, 0), (20_300, 50_700))


def test_earlier_forms_other_peoples_and_a_voucher_stay_where_they_are(pit, desk):
    early = desk.deposit(desk.player(), 100, by="403", paper=paper("1", 14, 14))
    staying = [early, desk.deposit(desk.player(), 20), desk.expense(3, by="403")]
    handed_over_at_three(desk)
    assert [other_version(each) for each in staying] == [None] * 3
    assert (second_till(desk), desk.held()) == ((0, 0), (20_117, 50_000))


def test_a_correction_goes_with_the_form_that_it_corrects(pit, desk):
    wrong = desk.deposit(desk.player(), 3000, by="403")
    desk.deposit(desk.player(), 300, by="601", replaces=wrong, reason="A nought too many")
    handed_over_at_three(desk)
    assert (second_till(desk), desk.held()) == ((300, 0), START["USD"])


def test_a_float_that_she_broke_up_goes_to_her_till_and_is_still_made_up_afterwards(pit, desk):
    number = pit.table("BJ1").home_float.number
    for cashier in ("403", "401"):
        pit.finish(make_up_float(pit.act(cashier), float=pit.house.floats[number]))
    handed_over_at_three(desk)
    pit.open("BJ1")
    balances = desk.balances()
    assert (second_till(desk), desk.held()) == ((0, 11_200), (20_000, 38_800))
    assert (balances[f"Assets:Floats:{number}"], balances["Expenses:OverShort"]) == (11_200, 0)


def test_it_takes_a_manager_waits_for_an_unsigned_form_and_cannot_then_be_voided(pit, desk):
    desk.limits(1000)
    waiting = desk.deposit(desk.player(), 2000, by="403", sign=False)
    handover = handed_over_at_three(desk, sign=False)
    assert "manager" in handover.place_codes.split()
    with pytest.raises(Refused, match="Deposit 1 is unsigned, and has to move"):
        pit.finish(handover)
    pit.finish(waiting)
    pit.finish(handover)
    assert second_till(desk) == (2000, 0)
    with pytest.raises(Refused, match="rests on who had the till"):
        pit.void(handover)


@pytest.mark.parametrize(
    ("typist", "till", "main", "second"), [("403", "Main", 20_700, 0), ("402", "Two", 20_000, 700)]
)
def test_a_paper_that_names_its_till_stays_there(pit, desk, typist, till, main, second):
    """After an outage one cashier types in everybody's papers, and chooses the till on the page."""
    page = visit(typist, "/do/front-money-deposit/?currency=USD&paper=1")
    typed = {"amount": "700", "player": desk.player().pk, "till": till}
    page.send(typed, paper_number="1", happened_at="2026-03-14T15:30").sign("601")
    assert (desk.held()[0], second_till(desk)[0]) == (main, second)
    handed_over_at_three(desk)
    assert (desk.held()[0], second_till(desk)[0]) == (main, second)


def test_what_the_holder_pays_while_her_handover_is_unsigned_stays_in_her_drawer(pit, desk):
    desk.deposit(desk.player(), 900, by="402")
    handover = desk.hand_over(900, 0, till="Two", by="402", to="403", sign=False)
    desk.withdraw(desk.player(), 500, by="402")
    pit.credit("AR1", {100: 7}, sign={"cashier": "402"})
    pit.finish(handover)
    main, second = desk.count(*START["USD"]), desk.count(400, 700, till="Two", by="403")
    assert (desk.out_by(main), desk.out_by(second)) == ({}, {})


def test_a_form_that_is_reissued_after_a_paper_handover_goes_to_her_till(pit, desk):
    wrong = desk.deposit(desk.player(), 300, by="403")
    pit.void(wrong)
    handed_over_at_three(desk)
    desk.deposit(desk.player(), 300, by="403", replaces=pit.fresh(wrong))
    assert (second_till(desk), desk.held()) == ((300, 0), START["USD"])


def test_a_voided_handover_gives_the_outgoing_cashiers_deposit_back_to_her_till(pit, desk):
    handover = desk.hand_over(0, 0, till="Two", by="402", to="403")
    pit.credit("AR1", {100: 7}, sign={"cashier": "402"})
    desk.deposit(desk.player(), 300, by="402")
    pit.void(handover)
    assert (second_till(desk), desk.held()) == ((300, 700), START["USD"])


def test_a_payment_that_was_moved_keeps_its_reference_and_can_still_fail(pit, desk):
    given = {"player": desk.player(), "method": desk.method(), "reference": "QX1"}
    paid = desk.buy_in(500, by="403", **given)
    handed_over_at_three(desk)
    with pytest.raises(Refused, match="already on Desk buy-in 2"):
        desk.buy_in(500, **given)
    fail(pit, other_version(pit.fresh(paid)))
    assert (second_till(desk), held_and_owed()) == ((0, -500), {"Wong": (0, 500)})


@pytest.mark.parametrize("later", [None, ("8", 14, 15, 30)])
@pytest.mark.parametrize(("occasion", "holder"), [("check", "403"), ("close", None)])
def test_a_later_count_that_was_entered_first_is_the_incoming_cashiers(pit, desk, later, occasion, holder):
    desk.count(19_900, 50_000, by="403", occasion=occasion, paper=later and paper(*later))
    desk.hand_over(20_000, 50_000, to="403", paper=paper("7", 14, 15))
    assert [(each.cashier.number, each.amount) for each in by_cashier(DAY, DAY)] == [("403", -10_000)]
    assert desk.till().cashier == (holder and pit.person(holder))
