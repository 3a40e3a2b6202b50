import re
from datetime import UTC, datetime

import pytest

from casino.records.models import Record
from casino.web.submissions import SUBMISSIONS
from tests.pages.posting import by, chips, visit

FILL, CLICK = "/do/fill/?table=AR1", "/do/click/?table=AR1"


@pytest.fixture
def pit(pit):
    pit.open("AR1")
    return pit


def made(form):
    return list(Record.objects.filter(form=form).order_by("pk"))


def test_stacks_and_odd_chips_add_up_and_a_blank_row_is_left_out(pit):
    after = visit("101", FILL).send(
        {"chips:2500:stacks": "4", "chips:2500:odd": "3", "chips:100:odd": "1200"}
    )
    (fill,) = made("fill")
    assert fill.pieces() == {2500: 83, 100: 1200}
    assert after.url == fill.get_absolute_url()


def test_blank_is_not_zero(pit):
    all_but_the_500s = chips({1: 200, 5: 300, 25: 200, 100: 100})
    refused = visit("101", "/do/shift-count/?table=AR1").send(all_but_the_500s)
    assert refused.status == 400
    assert "Give a figure for the 500s" in refused.text
    refused.send(chips({500: 0}))
    assert made("shift_count")[0].pieces()[50000] == 0


@pytest.mark.parametrize("typed", ["1.5", "-1", "1,200", "1e3", "٣", "9" * 40, "\0"])
def test_a_count_that_is_no_whole_number_is_refused_and_kept(pit, typed):
    refused = visit("101", FILL).send(chips({25: typed, 100: 20}))
    assert refused.status == 400
    assert "is not a count of the 25s" in refused.text
    assert (refused["chips:2500:odd"], refused["chips:10000:odd"]) == (typed, "20")
    assert not made("fill")


@pytest.mark.parametrize(
    ("number_format", "typed", "minor"),
    [("1,234.56", "1,250", 125000), ("1.234,56", "1.250", 125000), ("1 234,56", "120,20", 12020)],
)
def test_an_amount_is_read_by_the_house_s_format(pit, number_format, typed, minor):
    pit.house.change(number_format=number_format)
    screen = visit("101", CLICK)
    screen.send(amount=typed)
    # The last but one proposal is 1,000 in cash.
    visit("101", CLICK).send(_proposal=screen.proposals[-2])
    assert [click.amount for click in made("click")] == [minor, 100000]


def test_an_amount_that_could_mean_two_is_refused(pit):
    refused = visit("101", CLICK).send(amount="1.250")
    assert "could mean two amounts" in refused.text
    assert refused["amount"] == "1.250"


def test_a_proposal_sends_the_figures_that_it_showed_in_place_of_what_was_typed(pit):
    screen = visit("101", FILL)
    assert "A stack of 500s" in screen.text
    screen.send(chips({25: 7}), _proposal=screen.proposals[0])
    assert made("fill")[0].pieces() == {50000: 20}


@pytest.mark.parametrize("proposal", ["", "[]", '{"amount": 5}', '{"amount": ["\\ud800"]}', "[" * 5000])
def test_a_garbled_proposal_is_refused(pit, proposal):
    assert visit("101", CLICK).send(_proposal=proposal).status == 400


def test_a_form_sent_twice_is_recorded_once_and_a_new_page_is_a_new_form(pit):
    screen = visit("101", CLICK)
    screen.send(amount="300")
    assert "Recorded: Clicker entry 1" in screen.send(amount="300").text
    visit("101", CLICK).send(amount="300")
    assert len(made("click")) == 2


def test_a_resend_gets_the_first_answer_though_the_form_itself_has_closed_its_page(pit):
    pit.prepare("AR2")
    screen, other_tab = visit("101", "/do/opening/?table=AR2"), visit("102", "/do/opening/?table=AR2")
    first, again = (screen.send(_proposal=screen.proposals[0]) for _ in range(2))
    assert first.url == again.url == made("opening")[-1].get_absolute_url()

    second = other_tab.send(chips({1000: 299}, unit=1))
    assert second.status == 409
    assert "Amina Juma (101) was first" in second.text
    assert second["chips:1000:odd"] == "299"


def test_a_refusal_keeps_the_key_until_the_key_itself_is_refused(pit):
    screen = visit("101", CLICK)
    refused = screen.send(amount="")
    assert refused["_key"] == screen["_key"]
    refused.send(amount="300")
    reused = screen.send(amount="400")
    assert "already sent as Clicker entry 1" in reused.text
    reused.send()
    assert [click.amount for click in made("click")] == [30000, 40000]


def test_a_time_on_paper_is_in_the_house_s_zone_and_needs_its_number(pit):
    refused = visit("101", CLICK).send(amount="300", happened_at="2026-03-14T13:30")
    assert '<details class="fold" open>' in refused.html
    refused.send(paper_number="0042")
    (click,) = made("click")
    assert (click.paper_number, click.happened_at) == ("0042", datetime(2026, 3, 14, 10, 30, tzinfo=UTC))


def test_a_day_is_picked_from_a_calendar_whatever_its_limits(pit):
    assert re.search(r'<input type="date"[^>]*name="day"', visit("101", "/do/last-dealt/?staff=301").html)


def test_a_box_left_unticked_is_sent_as_no(pit):
    box = pit.table("AR1").box
    count = chips({1: 200, 5: 300, 25: 200, 100: 100, 500: 20})
    visit("101", "/do/shift-count/?table=AR1").send(count, change_box=[])
    pit.finish(made("shift_count")[0])
    assert pit.table("AR1").box == box


def test_a_missing_or_unknown_subject_is_asked_for(pit):
    assert "?next=%2Fwaiting%2F&table=BJ1" in visit("101", "/do/fill/?next=/waiting/").links
    unknown = visit("101", "/do/fill/?table=ZZ9")
    assert unknown.status == 400
    assert "?table=AR1" in unknown.links


def test_a_subject_with_one_answer_is_not_asked_for(pit):
    assert visit("101", "/do/handover/").url == "/do/handover/?pit=Main"


@pytest.mark.parametrize("away", ["//example.org/", "https://example.org/", "/\\example.org", "/%0Aa", "x"])
def test_next_never_leaves_the_site(pit, away):
    after = visit("101", f"{CLICK}&next={away}").send(amount="300")
    assert after.response.redirect_chain[0][0] == "/"


def test_next_is_kept_until_the_last_signature(pit):
    screen = visit("101", f"{FILL}&next=/registers/").send(chips({25: 20}))
    for number in ("101", "401", "301", "201"):
        screen = screen.sign(number)
    assert screen.url == "/registers/"
    assert "Signed: Fill 1." in screen.text


def test_a_pin_is_never_sent_back(pit):
    fill = pit.fill("AR1", {25: 20}, sign=False)
    refused = visit("101", f"/records/{fill.pk}/do/void/").send(by("101", "90817263"), reason="<b>Slip</b>")
    assert "That is not the PIN" in refused.text
    assert "90817263" not in refused.html
    assert (refused["signer"], refused["reason"]) == ("101", "<b>Slip</b>")
    assert "<b>Slip" not in refused.html


def test_an_entry_is_closed_to_other_roles_and_to_those_who_may_not_read_its_subject(pit):
    assert visit("401", CLICK).status == 403
    assert visit("901", CLICK).status == 403
    assert visit("101", "/do/no-such-thing/").status == 404
    click = pit.click("AR1", 300)
    assert (
        "Clicker"
        not in visit("801", f"/do/soft-count/?box={pit.table('AR1').box_id}&replaces={click.pk}").text
    )


@pytest.mark.slow
def test_every_entry_answers_an_empty_form_with_a_page(pit):
    roles = ("casino_manager", "pit_boss", "surveillance", "cashier", "count_team", "compliance_officer")
    pit.house.add_person("999", *roles)
    fill = pit.fill("AR1", {25: 20}, sign=False)
    for code in SUBMISSIONS:
        screen = visit("999", f"/do/{code}/?table=AR1&record={fill.pk}")
        assert screen.status in (200, 400, 409), code
        if "_key" in screen.inputs:
            assert screen.send().status in (200, 400, 409), code


def test_slips_and_exceptions_are_ticked_one_by_one(pit):
    found, lost = pit.fill("AR1", {25: 20}), pit.fill("AR1", {5: 20})
    pit.close("AR1")
    pit.put_to_bed("AR1")
    count = visit("801", "/do/soft-count/")
    assert count.options["slips_found"] == [str(found.pk), str(lost.pk)]
    assert "data-total" not in count.html
    count.send(chips({100: 3}, field="notes"), recount="300", slips_found=[found.pk])
    pit.finish(made("soft_count")[0])

    screen = visit("701", "/do/sign-off/")
    assert "Fill 2" in screen.text
    first, *others = screen.options["acknowledged"]
    refused = screen.send(by("701"), acknowledged=[first])
    assert refused.inputs["acknowledged"] == [first]
    assert pit.day().signed_off is None
    refused.send(by("701"), acknowledged=[first, *others])
    assert pit.day().signed_off is not None


def test_a_garbled_address_and_a_stale_page_are_explained(pit):
    screen = visit("101", CLICK)
    assert b"holds a NUL character" in screen.client.get("/do/click/?table=%00").content
    screen.client.handler.enforce_csrf_checks = True
    assert "That page was out of date" in screen.send(amount="300", csrfmiddlewaretoken="x" * 64).text


def test_a_currency_with_three_decimals_takes_three(pit):
    pit.house.add_currency("KWD", 3, {1: "#ffffff"}, 100, [20])
    pit.house.add_table("AR3", currency="KWD", par={1: 200}, limits=(1, 20))
    pit.open("AR3")
    visit("101", "/do/click/?table=AR3").send(amount="12.500")
    assert made("click")[0].amount == 12500
