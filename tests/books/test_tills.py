"""Counts, handovers, and the house's own money."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from casino.records.models import Record, Status
from casino.refusals import Forbidden, Refused
from floats.tills.operations import counts, setup, vouchers
from floats.tills.queries.counts import by_cashier
from tests.api.caller import Caller, signed_in, signer
from tests.books.desk import CASH, CHIPS, OVER_SHORT, START, as_counted, currency_of
from tests.pages.driver import Tablet
from tests.pages.posting import by, visit
from tests.pit import DAY, faces, paper
from tests.whole.test_blindness import read

pytestmark = pytest.mark.usefixtures("balanced")


def variances_reported(pit):
    return [each.text for each in pit.exceptions() if each.kind == "till_variance"]


@pytest.mark.parametrize(
    ("cash", "chips", "out_by"),
    [
        (18_660, 51_340, 0),
        (21_000, 49_000, 0),
        (18_660, 50_840, -500),
        (19_900, 49_900, -200),
        (20_300, 49_900, 200),
    ],
)
def test_over_or_short_is_the_counted_total_less_the_expected_one(desk, cash, chips, out_by):
    count = desk.count(cash, chips)
    assert desk.out_by(count) == ({"USD": out_by} if out_by else {})
    assert (desk.held(), desk.balances()[OVER_SHORT]) == ((cash, chips), -out_by)


def test_it_adds_up_by_the_cashier_who_held_the_till_and_past_the_tolerance_is_an_exception(pit, desk):
    desk.limits(None, tolerance=5)
    desk.hand_over(19_995, 50_000, to="402")
    desk.hand_over(19_895, 50_000, by="402", to="401")
    desk.count(19_893, 50_000, occasion="close")
    assert [(each.cashier.number, each.amount) for each in by_cashier(DAY, DAY)] == [
        ("402", -10_000),
        ("401", -700),
    ]
    (text,) = variances_reported(pit)
    assert "held by Khalid Omari (402), was counted in USD" in text
    assert "Difference: short 100.00" in text
    assert desk.till().cashier is None


def test_a_handover_is_signed_by_both_cashiers_and_by_nobody_in_their_place(pit, desk):
    pit.house.add_person("403", "cashier")
    count = desk.hand_over(20_000, 50_000, to="402", sign=False)
    with pytest.raises(Refused):
        pit.sign(count, "incoming_cashier", "403")
    assert desk.till().cashier.number == "401"
    pit.sign(count, "incoming_cashier", "402")
    assert desk.till().cashier.number == "402"


def test_nobody_holds_two_tills_or_serves_from_anothers(pit, desk):
    desk.add_till("Two", "402")
    with pytest.raises(Refused, match="holds till Two"):
        desk.hand_over(20_000, 50_000, to="402")
    with pytest.raises(Forbidden, match="Use your own"):
        desk.cash_out(100, till=desk.till("Two"))


def test_a_till_whose_cashier_has_left_is_counted_by_a_manager(pit, desk):
    Caller().post("701", "setup/staff-changes", staff="401", active=False, status=201)
    count = desk.hand_over(19_000, 50_000, by="601", to="402")
    assert (desk.out_by(count), desk.till().cashier.number) == ({"USD": -1000}, "402")


def test_what_moves_between_a_count_and_its_last_signature_belongs_to_the_next(pit, desk):
    count = desk.count(20_000, 50_000, sign=False)
    desk.deposit(desk.player(), 700)
    assert (desk.out_by(pit.finish(count)), desk.held()) == ({}, (20_700, 50_000))


def test_a_till_is_not_counted_while_one_of_its_forms_is_unsigned(desk):
    desk.expense(120, sign=False)
    with pytest.raises(Refused, match="Expense 1 is still unsigned"):
        desk.count(19_880, 50_000)


def test_blank_is_not_zero_for_a_currency_or_a_value_that_the_till_had(pit, closed):
    closed.open_books(START)
    with pytest.raises(Refused, match="Count the TZS"):
        closed.count(20_000, 50_000)
    closed.count(20_000, 50_000, others={"TZS": START["TZS"]})
    counted = {"USD": as_counted("USD", 20_000) | {"chips": {}}, "TZS": as_counted("TZS", *START["TZS"])}
    with pytest.raises(Refused, match=r"USD chips: .*500"):
        counts.count_till(pit.act("401"), counted=counted, signer=pit.signer("401"))


def test_a_void_after_a_count_takes_a_manager_and_changes_that_cashiers_figure_alone(pit, desk):
    expense = desk.expense(120)
    count = desk.hand_over(19_880, 50_000)
    assert pit.void(expense, by="402").signatures.filter(staff_number="601").exists()
    assert (desk.out_by(count), desk.held()) == ({"USD": -120}, (19_880, 50_000))
    assert "restated by Void 1" in variances_reported(pit)[-1]


def test_a_count_from_paper_takes_its_place_between_two_others(pit, desk):
    pit.at(14, 16)
    desk.expense(120)
    pit.at(14, 20)
    last = desk.count(19_380, 50_000)
    earlier = desk.count(19_800, 50_000, paper=paper("4", 14, 14))
    assert (desk.out_by(earlier), desk.out_by(last)) == ({"USD": -200}, {"USD": -300})
    assert desk.held() == (19_380, 50_000)
    pit.void(earlier)
    assert (desk.out_by(last), desk.held()) == ({"USD": -500}, (19_380, 50_000))


def test_a_corrected_count_changes_the_next_one_too(pit, desk):
    first, second = desk.count(19_000, 50_000), desk.count(20_000, 50_000)
    again = desk.count(20_000, 50_000, by="601", replaces=first, reason="A bundle was missed")
    assert (desk.out_by(again), desk.out_by(second), desk.balances()[OVER_SHORT]) == ({}, {}, 0)


def test_the_safe_is_counted_as_a_till_is(closed):
    closed.open_books(more={"Assets:Safe:Cash": 100_000})
    closed.transfer(5000, "Main", "safe")
    assert closed.out_by(closed.count(104_900, till="Safe")) == {"USD": -100}


def test_the_houses_own_money_has_its_own_lines_in_the_proof(pit, desk):
    desk.send(vouchers.take_money_in, 4000, kind="revenue", details="Slots")
    desk.send(vouchers.take_money_in, 25, kind="found", details="Under AR1", in_chips=True)
    desk.send(vouchers.pay_money_out, 1000, kind="owners", details="Dividend")
    for was_accepted in (True, False):
        notes = {"currency": currency_of("USD"), "notes": faces({100: 1}), "was_accepted": was_accepted}
        pit.finish(vouchers.record_counterfeit(pit.act("401"), **notes))
    desk.transfer(9000, "Main", "Bank")
    desk.count(13_900, 50_025)
    assert desk.proof() == {"revenue": 4000, "found": 25, "chips": -25, "owners": -1000, "counterfeits": -100}


def test_from_the_logging_figure_a_player_is_needed_and_past_the_limit_a_manager(pit, desk):
    desk.limits(10_000)
    assert desk.cash_out("2999.99", sign=False).status == Status.IN_EFFECT
    with pytest.raises(Refused, match="From USD 3,000 up the player has to be named"):
        desk.cash_out(3000)
    assert desk.cash_out(10_000, player=desk.player(), sign=False).status == Status.IN_EFFECT
    large = desk.cash_out(10_001, player=desk.player(), sign=False)
    assert (large.status, desk.held()[1]) == (Status.PENDING, Decimal("62999.99"))
    assert (pit.sign(large, "manager", "601").status, desk.held()[1]) == (
        Status.IN_EFFECT,
        Decimal("73000.99"),
    )


def test_a_manager_is_asked_to_set_the_limits_until_they_are_set(desk):
    def asked():
        return [
            link
            for link in visit("701", "/waiting/").links
            if link.startswith("/do/desk-limits/?currency=USD")
        ]

    assert asked()
    desk.limits(None)
    assert not asked()


def test_a_till_is_switched_off_only_when_it_is_empty_and_closed(pit, desk):
    desk.add_till("Two", "402")
    desk.transfer(100, "Main", "Two")
    with pytest.raises(Refused, match="Transfer all"):
        setup.change_till(pit.act("701"), till=desk.till("Two"), active=False)
    desk.transfer(100, "Two", "Main")
    desk.count(0, till="Two", by="402", occasion="close")
    assert not setup.change_till(pit.act("701"), till=desk.till("Two"), active=False).active
    with pytest.raises(Refused, match="already has “Two”"):
        setup.add_till(pit.act("701"), name="t wo")


@pytest.mark.parametrize("holder", ["401", "999"])
def test_whoever_holds_a_till_never_learns_what_it_should_hold(pit, closed, holder):
    pit.house.add_person("999", "cashier", "duty_manager")
    closed.open_books(by=holder)
    closed.deposit(closed.player(), 1234, by=holder)
    closed.expense(111, by=holder)
    spellings, day = ("21,123", "21123", "71,123", "71123", "1,123", "1123.00"), f"/days/{DAY}/"
    statement = f"books/statement/?account={CASH}&currency=USD"
    addresses = [
        *(
            "/",
            "/cash-desk/",
            "/do/till-count/?till=Main",
            "/overview/",
            "/desk-chips/",
            "/cash-desk/settings/",
        ),
        *(
            f"/{api}{path}"
            for api in ("", "api/v1/")
            for path in ("books/proof/", statement, "books/ledger.csv")
        ),
        *("/books/", "/api/v1/books/trial-balance/", "/api/v1/cash-desk/", "/api/v1/overview/"),
        *(day, f"{day}report.json", f"{day}report.csv", f"{day}report.xlsx", f"/api/v1{day}report/"),
        *("/overview/2026-03/report.xlsx", "/api/v1/months/2026-03/report/", "/registers/export.csv"),
    ]

    def telling(number):
        client = signed_in(number)
        return [each for each in addresses if any(text in read(client, each) for text in spellings)]

    assert telling(holder) == []
    assert {"/books/", "/api/v1/books/proof/", f"/{statement}", day, f"{day}report.json"} <= set(
        telling("701")
    )
    answer = Caller().post(holder, "till-counts", counted={"USD": {"coins": "0"}}, signer=signer(holder))
    assert not any(text in str(answer) for text in spellings)


def test_another_cashiers_papers_are_entered_on_the_pages(pit, desk):
    desk.add_till("Two", "402")
    desk.transfer(900, "Main", "Two")
    pit.at(14, 20)
    page = visit("401", "/do/front-money-deposit/?currency=USD&paper=1")
    typed = {"amount": "700", "player": desk.player().pk, "till": "Two"}
    page.send(typed, paper_number="1", happened_at="2026-03-14T14:00").sign("601")
    page = visit("401", "/do/till-count/?till=Two&paper=1")
    (coins,) = (name for name in page.inputs if "USD" in name and "coins" in name)
    typed = {coins: "1,550", "occasion": "check"} | by("402")
    page.send(typed, paper_number="2", happened_at="2026-03-14T15:00").sign("601")
    assert desk.out_by(Record.objects.filter(form="till_count").latest("pk")) == {"USD": -50}


def test_a_refused_count_keeps_what_was_typed(closed):
    closed.open_books(START)
    page = visit("401", "/do/till-count/?till=Main")
    (hundreds,) = (name for name in page.inputs if "USD" in name and "notes" in name and ":10000:" in name)
    refused = page.send({hundreds: "142"} | by("401"))
    assert ("Count the TZS" in refused.text, refused[hundreds]) == (True, "142")


def test_a_count_typed_while_money_went_through_the_till_is_questioned(desk):
    page = visit("401", "/do/till-count/?till=Main")
    desk.deposit(desk.player(), 700)
    (coins,) = (name for name in page.inputs if "USD" in name and "coins" in name)
    assert "Deposit 1 has gone through till Main" in page.send({coins: "5"} | by("401")).text
    assert not Record.objects.filter(form="till_count").exists()


def test_a_cash_out_is_two_taps_and_the_amount_and_the_currency_is_remembered(site, desk, page):
    cashier = Tablet(page, site).sign_in("401")
    page.goto("/")
    cashier.field("Amount").click()
    page.keyboard.type("340")
    desk.deposit(desk.player(), 700)
    expect(page.get_by_role("link", name="Deposit 1")).to_be_visible(timeout=10_000)
    expect(cashier.field("Amount")).to_be_focused()
    cashier.tap("Cash-out").sees("Recorded: Cash-out 1").type("Amount", 40).tap("Buy-in").sees("USD 40.00")
    assert desk.held() == (20_400, 50_300)

    cashier.type("Amount", "4,000").tap("Cash-out").sees("the player has to be named")
    expect(cashier.field("Amount")).to_have_value("4,000")
    cashier.choose("New player").type("Name", "Mrs Okoth").submit()
    assert desk.balances()[CHIPS] == 54_300
    page.goto("/")
    cashier.follow("TZS")
    page.goto("/")
    expect(page.locator("#window label")).to_have_text("Amount TZS")
