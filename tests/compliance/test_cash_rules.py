"""Rules against money laundering: across currencies and methods, and from a date."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import Q

from casino.records import journal
from casino.records.models import Record, Status
from casino.records.operations import Paper
from casino.refusals import Invalid, Refused
from office.cash_rules.operations import end_cash_rule
from office.cash_rules.starting_sets import STARTING_SETS
from tables.players.models import Thresholds
from tables.players.queries.cash import cash_days, reports_due
from tables.players.queries.rules import ThresholdHistory
from tests.api.caller import Caller, signer
from tests.compliance.desk import add_rule, adopt
from tests.pages.posting import visit
from tests.pit import DAY

NEXT_DAY = DAY + timedelta(days=1)


def euros_at(till, rate):
    return till.rates("EUR", rate, rate, rate)


def buy(till, player, amount, currency="EUR", **more):
    return till.buy_in(amount, currency=currency, player=player, sign=False, **more)


def is_stopped(record):
    return record.status == Status.PENDING


@pytest.mark.both_databases
def test_5500_dollars_and_4500_euros_at_1_08_make_a_report_due(desk, till, wong):
    euros_at(till, "1.08")
    buy(till, wong, 5500, "USD")
    assert desk.due() == []
    buy(till, wong, 4500)
    assert desk.due() == [("Wong", DAY)]
    # 5,500 + 4,860.
    assert "10,360" in visit("751", f"/cash-log/?day={DAY}").text


def test_pooled_cash_has_to_be_more_than_the_figure(desk, till, wong):
    euros_at(till, "1.00")
    buy(till, wong, 5500, "USD")
    buy(till, wong, 4500)
    assert desk.due() == []
    buy(till, wong, "0.01", "USD")
    assert desk.due() == [("Wong", DAY)]


def test_a_currency_with_no_signed_rate_is_tested_alone_until_one_is_signed(desk, till, wong):
    buy(till, wong, 5500, "USD")
    buy(till, wong, 4500)
    assert desk.due() == []
    euros_at(till, "1.08")
    assert desk.due() == [("Wong", DAY)]


def test_dollars_do_not_count_towards_a_presets_guess_in_euros_but_do_towards_the_houses_own(
    desk, till, wong
):
    euros_at(till, "1.08")
    # EUR 9,074, and the preset reports more than 9,000.
    buy(till, wong, 9800, "USD")
    assert desk.due() == []
    desk.set_thresholds("EUR", 2000, 9000)
    assert desk.due() == [("Wong", DAY)]


def test_stored_thresholds_count_other_currencies_only_from_the_day_of_the_upgrade(
    pit, desk, till, wong, monkeypatch
):
    euros_at(till, "1.08")
    usd = {"currency": pit.house.currencies["USD"], "log_from": 300_000, "flag_above": 1_000_000}
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(ThresholdHistory, "to_carry_over", lambda _: [])
        with journal.writing("set_thresholds", by=pit.person("701"), now=pit.now):
            journal.add(Thresholds(since=DAY, converts=None, **usd))
        buy(till, wong, 5500, "USD")
        buy(till, wong, 4500)
    pit.at(15, 13)
    buy(till, wong, 5500, "USD")
    buy(till, wong, 4500)
    assert desk.due() == [("Wong", NEXT_DAY)]


def test_cash_in_and_cash_out_are_not_added(desk, till, wong):
    euros_at(till, "1.08")
    buy(till, wong, 5500, "USD")
    till.cash_out(4500, currency="EUR", player=wong)
    assert desk.due() == []


def test_a_void_takes_the_report_off_again(pit, desk, till, wong):
    euros_at(till, "1.08")
    buy(till, wong, 5500, "USD")
    pit.void(buy(till, wong, 4500), by="601")
    assert (desk.due(), desk.due_flags()) == ([], 0)


def test_a_filed_report_is_due_again_when_more_comes_in_another_currency(desk, till, wong):
    euros_at(till, "1.08")
    buy(till, wong, 5500, "USD")
    buy(till, wong, 4500)
    page = visit("751", f"/do/cash-filing/?player={wong.pk}&day={DAY}&currency=USD")
    assert page.send(reference="R-1").status == 200
    assert desk.due() == []
    buy(till, wong, 100)
    assert desk.due() == [("Wong", DAY)]


def test_filing_one_report_leaves_another_due(desk, till, wong):
    euros_at(till, "1.08")
    till.rates("TZS", "0.0004", "0.0004", "0.0004")
    for amount, currency in ((11_000, "USD"), (12_000, "EUR"), (50_000, "TZS")):
        buy(till, wong, amount, currency)
    for currency, left in (("USD", ["EUR"]), ("EUR", [])):
        visit("751", f"/do/cash-filing/?player={wong.pk}&day={DAY}&currency={currency}").send(reference="R")
        assert [each.currency.code for each in reports_due()] == left


def test_a_filing_covers_only_the_other_currencies_that_it_names(desk, till, wong):
    euros_at(till, "1.08")
    buy(till, wong, 11_000, "USD")
    stale = visit("751", f"/do/cash-filing/?player={wong.pk}&day={DAY}&currency=USD")
    buy(till, wong, 8000)
    stale.send(reference="R-1")
    api, filing = Caller(), {"player": wong.pk, "day": str(DAY), "currency": "USD", "reference": "R-2"}
    api.post("601", "cash-filings", cash_in="11000", cash_out="0", **filing)
    (due,) = api.rows("601", "reports-due")
    api.post("601", "cash-filings", cash_in="11000", cash_out="0", also=due["also"], **filing)
    assert desk.due() == []


def test_thresholds_log_and_report_and_never_stop_the_desk(desk, till, wong):
    assert not is_stopped(buy(till, wong, 50_000, "USD"))
    assert desk.due() == [("Wong", DAY)]


@pytest.mark.both_databases
@pytest.mark.parametrize(("amount", "stops"), [(1999, False), ("1999.99", False), (2000, True)])
def test_under_the_uk_set_exactly_2000_euros_of_chips_stops_the_desk(pit, till, wong, amount, stops):
    adopt(pit, "uk")
    assert is_stopped(buy(till, wong, amount)) == stops
    assert is_stopped(till.cash_out(amount, currency="EUR", player=wong, sign=False)) == stops


def test_the_desk_goes_on_once_the_details_are_taken(pit, desk, till, wong):
    adopt(pit, "uk")
    sale = buy(till, wong, 2000)
    assert "Do not pay or sell yet" in visit("401", sale).text
    with pytest.raises(Refused, match="No valid identity details are held for Wong"):
        pit.sign(sale, sale.place_codes, "401")
    desk.identify(wong)
    assert pit.sign(sale, sale.place_codes, "401").status == Status.IN_EFFECT
    assert not is_stopped(buy(till, wong, 5000))
    assert desk.alerts("no_identity") == []


def test_a_document_that_has_expired_identifies_nobody(pit, desk, till, wong):
    adopt(pit, "uk")
    desk.identify(wong, expires=DAY)
    assert not is_stopped(buy(till, wong, 2000))
    pit.at(16, 13)
    assert is_stopped(buy(till, wong, 2000))


def test_a_manager_who_lets_it_go_ahead_raises_an_exception(pit, desk, till, wong):
    adopt(pit, "uk")
    sale = buy(till, wong, 2000)
    assert pit.sign(sale, sale.place_codes, "601").status == Status.IN_EFFECT
    assert [each.is_exception for each in desk.alerts("no_identity")] == [True]


def test_a_managers_approval_of_the_sum_does_not_stand_for_the_identity(pit, till, wong):
    add_rule(pit, "identify", 2000)
    till.open_books()
    till.limits(1000)
    approved, unsigned = buy(till, wong, 5000, "USD"), buy(till, wong, 5000, "USD")
    pit.sign(approved, "manager", "601")
    for sale in (approved, unsigned):
        with pytest.raises(Refused, match="No valid identity details"):
            pit.sign(sale, "identity_check", "401")


def test_forms_that_wait_for_a_manager_count_towards_identifying(pit, till, wong):
    add_rule(pit, "identify", 2000)
    till.open_books()
    till.limits(1000)
    sales = [buy(till, wong, 1500, "USD") for _ in range(2)]
    assert [each.place_codes for each in sales] == ["manager", "identity_check manager"]


@pytest.mark.parametrize(("amount", "stops"), [(1999, False), (2000, True)])
def test_a_reissue_is_no_way_round(pit, till, wong, amount, stops):
    adopt(pit, "uk")
    first = buy(till, wong, 1000)
    pit.void(first, by="401")
    again = buy(till, wong, amount, replaces=pit.fresh(first), reason="Miskeyed")
    assert ("identity_check" in again.place_codes) == stops


def test_late_paper_that_brings_the_next_day_to_the_figure_raises_an_alert(pit, desk, till, wong):
    adopt(pit, "uk")
    pit.at(14, 23)
    paper = Paper("7", pit.now)
    pit.at(15, 14)
    buy(till, wong, 1200)
    buy(till, wong, 1200, paper=paper)
    assert len(desk.alerts("identify")) == 1


def test_so_does_a_merge(pit, desk, till, wong):
    adopt(pit, "uk")
    lee = desk.add("Lee")
    for player in (wong, lee):
        buy(till, player, 1200)
    desk.merge(lee, wong)
    assert len(desk.alerts("identify")) == 1


def test_nobody_stays_unnamed_at_the_figure(pit, till):
    adopt(pit, "uk")
    assert not is_stopped(buy(till, None, 1999))
    with pytest.raises(Invalid, match="has to be named"):
        buy(till, None, 2000)


@pytest.mark.parametrize(("hour", "stops"), [(19, True), (20, False)])
def test_24_hours_reach_over_the_cut_over(pit, till, wong, hour, stops):
    adopt(pit, "uk")
    pit.at(14, 20)
    buy(till, wong, 1200)
    pit.at(15, hour)
    assert is_stopped(buy(till, wong, 800)) == stops


def test_other_currencies_and_the_tables_count_towards_identifying(pit, desk, till, wong):
    adopt(pit, "uk")
    euros_at(till, "1.08")
    pit.open("AR1")
    desk.buy(wong, "AR1", 1080)
    assert not is_stopped(buy(till, wong, 999))
    assert is_stopped(buy(till, wong, "1.08", "USD"))


def test_money_that_has_already_moved_raises_an_alert_instead(pit, desk, till, wong):
    adopt(pit, "uk")
    assert not is_stopped(buy(till, wong, 2000, paper=Paper("7", pit.now)))
    assert len(desk.alerts("identify")) == 1


def test_a_rule_counts_only_its_methods(pit, desk, till, wong):
    till.open_books()
    card, mobile = till.method("Card", "card"), till.method()
    add_rule(pit, "report", 1000, methods=["Card"])
    buy(till, wong, 2000, "USD")
    pit.finish(buy(till, wong, 2000, "USD", means="other", method=mobile, reference="M-1"))
    assert desk.due() == []
    pit.finish(buy(till, wong, 1000, "USD", means="other", method=card, reference="C-1"))
    assert desk.due() == [("Wong", DAY)]


def test_a_rule_holds_from_its_first_day_until_it_is_ended(pit, desk, till, wong):
    rule = add_rule(pit, "report", 500, since=NEXT_DAY)
    for day in (14, 15, 16):
        pit.at(day, 20)
        if day == 16:
            end_cash_rule(pit.act("751"), rule=rule, reason="Repealed", signer=pit.signer("751"))
        buy(till, wong, 500, "USD")
    assert desk.due() == [("Wong", NEXT_DAY)]


def test_no_rule_reaches_back_or_is_added_twice(pit):
    with pytest.raises(Invalid, match="Earlier days keep their rules"):
        add_rule(pit, "report", 500, since=DAY - timedelta(days=1))
    adopt(pit, "uk")
    with pytest.raises(Refused, match="already the house's rule"):
        adopt(pit, "uk")


def test_a_report_made_earlier_knows_nothing_of_a_later_rule_or_rate(pit, till, wong):
    buy(till, wong, 5500, "USD")
    before = buy(till, wong, 4500).entry
    euros_at(till, "1.08")
    add_rule(pit, "report", 500)
    assert [each.flagged for each in cash_days(Q(cash_day=DAY), as_of=before)] == [False, False]


def test_a_set_is_converted_for_a_house_that_counts_in_something_else(pit):
    (rule,) = adopt(pit, "uk", currency=pit.house.currencies["TZS"], rate=Decimal("2900.5"))
    assert (rule.currency.code, rule.amount) == ("TZS", 5_801_000)


@pytest.mark.parametrize(
    ("code", "source"), [("us", "31 CFR 1021.311"), ("uk", "regulation 27(5)"), ("general", "Task Force")]
)
def test_each_starting_set_cites_its_source_and_says_to_check_it(pit, code, source):
    assert set(STARTING_SETS) == {"us", "uk", "general"}
    page = visit("601", f"/do/starting-set/?starting_set={code}")
    page.sign("601")
    signed = visit("601", Record.objects.filter(form="cash_rule").latest("pk"))
    for text in (page.text, signed.text):
        assert source in text
        assert "must check it against its own law" in text


def test_the_api_lists_the_thresholds_as_rules_and_adds_to_them(pit):
    api = Caller()
    terms = {"action": "identify", "currency": "USD", "figure": "3000", "cites": "Condition 4"}
    api.post("751", "setup/cash-rules", signer=signer("751"), **terms)
    rules = [
        each
        for each in api.rows("401", "cash-rules")
        if each["currency"] == "USD" and "cash" in each["methods"]
    ]
    assert [(each["action"], each["figure"], each["at_least"]) for each in rules] == [
        ("log", "3000.00", True),
        ("report", "10000.00", False),
        ("identify", "3000.00", True),
    ]
