"""A figure that is far from the usual is asked about once, and then kept."""

from decimal import Decimal

import pytest

from casino.records.models import Book, JournalEntry, Record
from casino.web.submissions import SUBMISSIONS
from floats.desk.operations import change_stock, count_desk
from tests.api.caller import Caller
from tests.pages.posting import by, chips, visit
from tests.pit import faces

# USD 26,700.
PAR = {1: 200, 5: 300, 25: 200, 100: 100, 500: 20}
NOTHING = dict.fromkeys(PAR, 0)
SOMEONE = {"player": "new", "player:name": "Zawadi"}


def asked(page, typed=None, **more):
    """Send it, and see that it is asked about, with nothing written and the figures kept."""
    before = JournalEntry.objects.count(), list(Book.objects.values())
    answer = page.send(typed, **more)
    assert "Is this right?" in answer.text
    assert (JournalEntry.objects.count(), list(Book.objects.values())) == before
    assert all(answer[name] == text for name, text in (typed or {}).items() if "pin" not in name)
    return answer


def amounts(form):
    return list(Record.objects.filter(form=form).order_by("pk").values_list("amount", flat=True))


@pytest.fixture
def reading(pit):
    pit.open("AR1")
    return lambda: visit("201", "/do/hourly-estimate/?table=AR1")


def test_a_reading_of_ten_times_the_float_is_asked_about_once_and_then_kept(reading):
    answer = asked(reading(), {"amount": "260,490"})
    assert "USD 260,490 is far more than usual. AR1 should hold about USD 26,700." in answer.text

    answer.send()

    assert amounts("hourly_estimate") == [260_490_00]


def test_the_next_reading_is_judged_by_the_one_that_was_kept_and_by_par(reading):
    asked(reading(), amount="260,490").send()
    reading().send(amount="255,000")
    reading().send(amount="26,049")
    assert amounts("hourly_estimate") == [260_490_00, 255_000_00, 26_049_00]


def test_a_reading_that_has_lost_a_digit_is_asked_about(reading):
    assert "USD 2,604 is far less than usual" in asked(reading(), amount="2,604").text


def test_a_figure_that_is_put_right_goes_in_and_another_slip_is_asked_about_afresh(reading):
    again = asked(asked(reading(), amount="260,490"), amount="2,604,900")
    again.send(amount="26,049")
    assert amounts("hourly_estimate") == [26_049_00]


def test_a_credit_of_a_hundred_times_the_float_is_asked_about_once_and_then_kept(pit):
    pit.open("AR1")
    answer = asked(visit("101", "/do/credit/?table=AR1"), chips({500: 5340}))
    assert "USD 2,670,000 is far more than usual. The par of AR1 is USD 26,700." in answer.text

    answer.send()
    answer.send()

    credit = Record.objects.get(form="credit")
    assert (credit.amount, credit.serial) == (2_670_000_00, 1)


# Who sends which page, with what is unusual, and with what is ordinary.
AT_A_TABLE = {
    "click": ("201", {"amount": "50,000"}, {"amount": "15,000"}),
    "fill": ("101", chips({500: 400}), chips({500: 20})),
    "shift-count": ("101", chips(PAR | {500: 199}), chips(PAR | {500: 60})),
    "dispute": ("201", {"kind": "other", "claimed": "35,000"}, {"kind": "other", "claimed": "350"}),
    "sit-down": ("201", SOMEONE | {"chips_in": "100,000"}, SOMEONE | {"chips_in": "1,000"}),
    "rating": ("201", SOMEONE | {"minutes": "900"}, SOMEONE | {"minutes": "90"}),
    "cash-out": ("401", SOMEONE | {"amount": "120,000"}, SOMEONE | {"amount": "12,000"}),
    "desk-buy-in": ("401", SOMEONE | {"amount": "120,000"}, SOMEONE | {"amount": "12,000"}),
}


@pytest.mark.parametrize("code", AT_A_TABLE)
@pytest.mark.parametrize("is_unusual", [True, False])
@pytest.mark.slow
def test_every_kind_of_page_asks_about_an_unusual_figure_and_no_other(pit, code, is_unusual):
    pit.open("AR1")
    who, unusual, ordinary = AT_A_TABLE[code]
    page, before = visit(who, f"/do/{code}/?table=AR1&currency=USD"), JournalEntry.objects.count()

    answer = asked(page, unusual).send() if is_unusual else page.send(ordinary)

    assert (answer.status, JournalEntry.objects.count()) == (200, before + 1)


def test_each_currency_has_its_own_measure(pit):
    pit.open("AR2")
    visit("201", "/do/click/?table=AR2").send(amount="500,000")
    assert amounts("click") == [500_000]


def test_pieces_typed_as_stacks_are_asked_about_though_the_total_is_ordinary(pit):
    pit.open("AR1")
    slip = chips(PAR) | {"chips:100:odd": "", "chips:100:stacks": "200"}
    assert (
        "4,000 of the 1s is far more than usual"
        in asked(visit("101", "/do/shift-count/?table=AR1"), slip).text
    )


def test_a_colour_that_has_lost_a_digit_is_asked_about(pit):
    pit.prepare("AR1")
    page = visit("101", "/do/opening/?table=AR1")
    colours = {name: "200" for name in page.inputs if name.startswith("colours:")}
    answer = asked(page, chips(PAR) | colours | {"colours:red": "20"}, reason="Red is short")
    assert "20 of red is far from its par" in answer.text


def test_a_correction_is_asked_about_what_it_changes_and_not_what_was_kept(pit):
    pit.open("AR1")
    page = visit("601", f"/do/click/?table=AR1&replaces={pit.click('AR1', 50_000).pk}")
    asked(page, amount="500,000", reason="Misheard")
    page.send(kind="plaques", reason="They were plaques")
    assert amounts("click") == [50_000_00, 50_000_00]


def test_what_would_be_refused_anyway_is_not_asked_about_first(pit):
    pit.open("AR1")
    answer = visit("201", "/do/click/?table=AR1").send(amount="50,000", paper_number="P-1")
    assert (answer.status, "Is this right?" in answer.text) == (400, False)


def test_a_blind_count_is_asked_about_in_the_same_words_whatever_the_other_count_was(pit):
    pit.open("AR1")
    count = chips(NOTHING | {100: 26}) | by("201")
    alone = asked(visit("201", "/do/closing/?table=AR1"), count)
    pit.write("AR1", "closing_sheet", NOTHING | {100: 26}, "101")

    answer = asked(visit("201", "/do/closing/?table=AR1"), count)

    for page in (alone, answer):
        assert "USD 2,600 is far less than usual. If" in page.text
        assert "26,700" not in page.text


def test_a_wrong_pin_does_not_bring_the_question_back(pit):
    pit.open("AR1")
    answer = asked(visit("201", "/do/closing/?table=AR1"), chips(NOTHING) | by("201"))
    answer.sign("201", pin="0000").sign("201")
    assert amounts("chip_summary") == [0]


def test_the_count_room_is_told_neither_the_par_nor_the_clicker(pit):
    pit.open("AR1")
    pit.click("AR1", 1234)
    pit.change_box("AR1")
    page = visit("801", f"/do/soft-count/?box={pit.boxes('AR1')[0].pk}")

    answer = asked(
        page, chips({100: 12}, "notes") | {"recount": "1,200", "tips": "12,000", "tips_recount": "12,000"}
    )

    assert "Tips: USD 12,000 is far more than usual. If" in answer.text
    assert not any(figure in answer.text for figure in ("26,700", "1,234", "1,200"))


def test_a_desk_count_is_judged_by_the_last_without_naming_it(house, pit):
    pit.start_day()
    page = visit("401", "/do/desk-count/?currency=USD")
    blank = {name: "0" for name in page.inputs if name.endswith(":odd")}
    every = {Decimal(name.split(":")[1]) / 100: 0 for name in blank}
    pit.finish(count_desk(pit.act("401"), currency=house.currencies["USD"], chips=every | faces({100: 4321})))

    answer = asked(visit("401", "/do/desk-count/?currency=USD"), blank | chips({100: 43_210}))

    assert "432,100" not in answer.text.replace("4,321,000", "")


def test_the_first_statement_of_stock_has_no_measure_but_a_purchase_has(house, pit):
    pit.start_day()
    visit("701", "/do/chip-stock/?currency=TZS").send(
        chips(dict.fromkeys([1000, 5000, 25_000], 0) | {100_000: 90_000}, unit=1)
    )
    assert amounts("chip_stock") == [9_000_000_000]

    usd = house.currencies["USD"]
    pit.finish(
        change_stock(
            pit.act("701"), currency=usd, kind="owned", chips=faces(NOTHING | {"2.50": 0, 100: 5000})
        )
    )
    asked(visit("701", "/do/chip-stock/?currency=USD"), chips({100: 50_000}) | {"reason": "Invoice 7"})


def test_a_call_with_a_token_is_never_asked(pit):
    pit.open("AR1")
    Caller().post("201", "hourly-estimates", table="AR1", amount="260490")
    Caller().post("101", "credits", table="AR1", chips={"500": 5340})
    assert (amounts("hourly_estimate"), amounts("credit")) == ([260_490_00], [2_670_000_00])


def test_a_setting_is_not_asked_about(pit):
    assert visit("701", "/do/dispute-limit/?currency=USD").send(amount="1,000,000").status == 200


def test_the_hourly_tracker_asks_about_each_unusual_reading_and_then_keeps_them_all(pit):
    pit.open("AR1")
    pit.open("BJ1")
    answer = asked(visit("201", "/hourly/"), {"readings.AR1": "260,490", "readings.BJ1": "11,000"})
    assert "AR1: USD 260,490 is far more than usual. AR1 should hold about USD 26,700." in answer.text
    assert "BJ1:" not in answer.text

    answer.send()

    assert amounts("hourly_estimate") == [260_490_00, 11_000_00]


@pytest.mark.parametrize("code", [code for code, entry in sorted(SUBMISSIONS.items()) if entry.usual])
def test_a_measure_is_declared_for_a_field_that_the_entry_has(code):
    entry = SUBMISSIONS[code]
    assert entry.usual.keys() <= entry.serializer()().fields.keys()
