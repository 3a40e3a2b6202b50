import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.records.models import Record, Status
from tests.pages.posting import Screen, by, visit
from tests.worked_day import play


@pytest.fixture
def fill(pit):
    pit.open("AR1", sign={"dealer": "302", "inspector": "202"})
    return pit.sign(pit.fill("AR1", {25: 80, 100: 20}, sign=False), "pit_boss", "101")


def signed(record):
    return [(s.place, s.staff_number, s.manner) for s in record.signatures.order_by("pk")]


def test_the_page_moves_from_place_to_place_with_the_obvious_name_chosen(pit, fill):
    screen = visit("401", fill)
    for place, number in (("cashier", "401"), ("dealer", "302"), ("inspector", "202")):
        assert (screen["place"], screen["signer"]) == (place, number)
        screen = screen.sign(number)
    assert pit.fresh(fill).status == Status.IN_EFFECT


def test_a_viewer_s_own_place_comes_first(fill):
    screen = visit("203", fill)
    assert (screen["place"], screen["signer"]) == ("inspector", "203")


def test_stand_ins_are_marked_and_come_last_and_nobody_is_offered_twice(fill):
    screen = visit("101", f"{fill.get_absolute_url()}?place=inspector")
    assert screen.options["signer"] == ["202", "201", "203", "102"]
    assert "102, standing in" in screen.text
    assert "Nobody fills two places" in screen.sign("101").text


def test_a_wrong_pin_keeps_the_place_and_the_name(fill):
    refused = visit("101", f"{fill.get_absolute_url()}?place=dealer").sign("303", "90817263")
    assert refused.status == 403
    assert "That is not the PIN of Hamisi Ally (303). 4 tries left" in refused.text
    assert (refused["place"], refused["signer"]) == ("dealer", "303")
    assert "90817263" not in refused.html


def test_a_signature_sent_twice_is_one_signature_and_no_refusal(fill):
    screen = visit("401", fill)
    assert [screen.sign("401").status for _ in range(2)] == [200, 200]
    assert len(signed(fill)) == 2


def test_the_second_of_two_screens_is_told_who_signed(fill):
    late = visit("402", fill)
    visit("401", fill).sign("401")
    assert "already filled, by Joyce Massawe" in late.sign("402").text


@pytest.mark.parametrize("change", [{"shown": "1:abc"}, {"shown": []}, {"place": "king"}, {"signer": ""}])
def test_only_what_was_shown_is_signed(fill, change):
    assert visit("401", fill).send(by("401") | change).status in (400, 409)
    assert len(signed(fill)) == 1


def test_one_pin_signs_the_other_waiting_forms_of_the_kind(pit, fill):
    second = pit.sign(pit.fill("AR1", {5: 20}, sign=False), "pit_boss", "101")
    not_yet_asked_for = pit.fill("AR1", {1: 20}, sign=False)
    screen = visit("401", fill)
    assert "Sign together with the other waiting form like this" in screen.text
    visit("401", next(link for link in screen.links if link.startswith("/sign/"))).sign("401")
    assert signed(fill)[-1] == signed(second)[-1] == ("cashier", "401", "signed")
    assert not signed(not_yet_asked_for)


def test_in_a_round_each_named_dealer_signs_their_own_table(pit):
    first = pit.open("AR1", sign=False, dealer=pit.person("301"))
    second = pit.open("AR2", sign=False, dealer=pit.person("303"))
    screen = visit("101", f"/sign/?records={first.pk},{second.pk}&place=dealer")
    assert (screen["signer"], screen.inputs["table"]) == ("301", [str(first.table_id)])
    assert "were ticked are someone else’s" in screen.sign("303").text
    assert [screen.sign("303", table=second.table_id).status for _sent_twice in range(2)] == [200, 200]
    assert (signed(first), signed(second)) == ([], [("dealer", "303", "signed")])


def test_partners_are_shown_and_signed_together(pit):
    pit.house.change(sheets_stand_signed=False)
    pit.open("AR1")
    sheet = pit.close("AR1", sign=False)
    screen = visit("101", sheet)
    assert "Closing sheet 1 and Chip summary 1" in screen.text
    screen.sign("101")
    assert signed(sheet) == signed(sheet.standing.partner) == [("pit_boss", "101", "signed")]


def test_the_poll_answers_only_when_something_has_changed(pit, fill):
    screen = visit("101", fill)
    poll = unescape(re.search('hx-get="([^"]+)"', screen.html)[1])
    assert screen.client.get(poll, headers={"HX-Request": "true"}).status_code == 204
    pit.sign(fill, "cashier", "402")
    assert (
        "Khalid Omari" in Screen(screen.client, screen.client.get(poll, headers={"HX-Request": "true"})).text
    )


def test_a_void_goes_on_to_its_second_signature_and_stays_visible_with_its_reason(pit, fill):
    voiding = visit("401", f"/records/{fill.pk}/do/void/").send(by("401"), reason="Wrong table")
    assert "Void 1 will void this form" in visit("101", fill).text
    voiding.sign("101")
    screen = visit("101", fill)
    assert "Voided by Void 1: Wrong table" in screen.text
    assert "4,000.00" in screen.text
    assert "signer" not in screen.options


def test_nobody_available_and_attesting_fill_their_places(fill):
    visit("101", f"/records/{fill.pk}/do/nobody/").send(by("101"), place="inspector", reason="Off sick")
    vouching = by("601", field="manager") | by("102", field="witness")
    screen = visit("101", f"/records/{fill.pk}/do/attest/").send(
        vouching, place="dealer", absent="302", reason="Gone home"
    )
    assert signed(fill)[1:] == [("inspector", "", "nobody"), ("dealer", "302", "attested")]
    assert "attested by Musa Shayo (601) and Baraka Mushi (102): Gone home" in screen.text


def test_an_override_hands_a_named_place_to_someone_else(pit):
    opening = pit.open("AR1", sign=False, dealer=pit.person("301"))
    assert visit("301", opening).options["signer"] == ["301"]
    screen = visit("101", f"/records/{opening.pk}/do/override/").send(by("601"), staff="302", reason="Unwell")
    assert screen.url == opening.get_absolute_url()
    assert visit("302", opening).options["signer"] == ["302"]


def test_an_auditor_reads_and_has_no_controls(fill):
    screen = visit("901", fill)
    assert "4,000.00" in screen.text
    assert "signer" not in screen.options
    assert not [link for link in screen.links if "/do/" in link]
    assert screen.sign("401", place="cashier", shown=f"{fill.pk}:{fill.digest}").status == 403


def test_a_record_is_closed_to_those_who_may_not_read_it(pit, fill):
    click = pit.click("AR1", 300)
    for url in (
        click.get_absolute_url(),
        f"/sign/?records={fill.pk},{click.pk}",
        f"/records/{click.pk}/do/void/",
    ):
        assert visit("401", url).status == 403


def test_the_count_team_is_not_shown_how_a_box_compares_with_the_clicker(pit):
    pit.open("AR1")
    pit.click("AR1", 300)
    pit.close("AR1")
    count = pit.soft_count("AR1", {100: 4})
    assert "clicker" in visit("701", count).text
    assert "clicker" not in visit("801", count).text


@pytest.mark.parametrize(
    ("url", "status"),
    [("/sign/", 400), ("/sign/?records=1,x", 400), ("/sign/?records=" + "1," * 200 + "1", 400)]
    + [(url, 404) for url in ("/sign/?records=77", f"/records/{10**30}/", "/records/1/do/burn/")],
)
def test_a_bad_address_is_refused(house, url, status):
    assert visit("101", url).status == status


def test_the_queries_do_not_grow_with_the_forms_shown_together(pit, fill):
    def queries(records):
        client = visit("401", fill).client
        with CaptureQueriesContext(connection) as run:
            client.get(f"/sign/?records={','.join(str(record.pk) for record in records)}")
        return len(run)

    more = [pit.sign(pit.fill("AR1", {5: 20}, sign=False), "pit_boss", "101") for _ in range(6)]
    assert queries(more[:2]) == queries(more[:5])


def test_every_record_of_the_worked_day_has_a_page(pit):
    play(pit)
    client = visit("901", "/").client
    for record in Record.objects.all():
        assert record.label in client.get(record.get_absolute_url()).content.decode()


def test_sheets_that_disagree_each_offer_their_recount(pit):
    pit.open("AR1")
    count = {1: 214, 5: 322, 25: 187, 100: 96, 500: 9}
    sheet = pit.write("AR1", "closing_sheet", count, "101")
    summary = pit.write("AR1", "chip_summary", count | {25: 178}, "201")
    screen = visit("101", sheet)
    assert "disagree on the 25s" in screen.text
    assert "signer" not in screen.options
    for wrong in (sheet, summary):
        assert any(f"replaces={wrong.pk}" in link for link in screen.links)
