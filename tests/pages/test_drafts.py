from datetime import timedelta

import pytest
from django.utils import timezone

from casino.records.models import Draft, Record
from casino.web import drafts
from tests.pages.posting import by, chips, visit

CLOSING = "/do/closing/?table=AR1"


@pytest.fixture
def kept(pit):
    pit.open("AR1")
    return visit("101", CLOSING).send(chips({25: 187}) | by("201"), sheet="chip_summary", _draft="keep")


def test_a_kept_blind_count_reopens_to_its_author_s_pin_alone(kept):
    assert kept["chips:2500:odd"] == ""
    for someone_else in (by("101"), by("201", "0000"), by("201", "")):
        refused = kept.send(someone_else, _draft="reopen")
        assert refused.status >= 400
        assert refused["chips:2500:odd"] == ""
    reopened = kept.send(by("201"), _draft="reopen")
    assert (reopened["chips:2500:odd"], reopened["sheet"], reopened["signer"]) == (
        "187",
        "chip_summary",
        "201",
    )


def test_a_kept_count_holds_no_pin_and_is_no_record(kept):
    assert not [name for name in Draft.objects.get().typed["inputs"] if name.startswith("signer")]
    assert not Record.objects.filter(form="chip_summary").exists()


def test_a_kept_count_belongs_to_one_table(kept, pit):
    pit.open("AR2")
    assert "No count is kept" in visit("101", "/do/closing/?table=AR2").send(by("201"), _draft="reopen").text


def test_handing_the_count_in_erases_it_and_shows_no_figure(kept):
    reopened = kept.send(by("201"), _draft="reopen")
    handed_in = reopened.send(chips({1: 214, 5: 322, 100: 96, 500: 9}) | by("201"))
    assert Record.objects.get(form="chip_summary").pieces()[2500] == 187
    assert not Draft.objects.exists()
    assert "This is a blind count" in handed_in.text
    assert "187" not in handed_in.text
    assert "20,599" not in handed_in.html


def test_yesterday_s_count_does_not_reopen(pit):
    author, now = pit.signer("201"), timezone.now()
    drafts.keep(author, CLOSING, {"chips:2500:odd": ["187"]}, now=now)
    assert drafts.reopen(author, CLOSING, now=now + timedelta(hours=13)) is None
    assert not Draft.objects.exists()


def hold(screen, number, counts):
    typed = screen.inputs | chips(counts) | {"signer": number, "_draft": "hold"}
    return screen.client.post(CLOSING, typed).json()["kept"]


def reopened(number):
    return visit("101", CLOSING).send(by(number), _draft="reopen")["chips:2500:odd"]


@pytest.mark.both_databases
def test_a_count_is_held_as_it_is_typed_for_the_name_that_was_tapped_last(pit):
    pit.open("AR1")
    screen = visit("101", CLOSING)
    assert not hold(screen, "", {25: 187})
    assert hold(screen, "101", {25: 187})
    assert hold(screen, "201", {25: 188, 5: 1})
    assert not hold(visit("101", CLOSING), "201", {25: 1})
    assert (reopened("101"), reopened("201")) == ("", "188")


def test_tapping_a_name_does_not_replace_what_its_pin_has_kept(kept):
    assert not hold(kept, "201", {25: 1, 5: 1, 1: 1})
    again = kept.send(by("201"), _draft="reopen")
    assert again["chips:2500:odd"] == "187"
    assert hold(again, "201", {25: 190})
    assert reopened("201") == "190"


def test_a_hold_that_arrives_after_the_count_was_handed_in_keeps_nothing(pit):
    pit.open("AR1")
    screen, counted = visit("101", CLOSING), {1: 214, 5: 322, 25: 187, 100: 96, 500: 9}
    screen.send(chips(counted) | by("101"))
    hold(screen, "201", counted)
    assert Record.objects.filter(form="closing_sheet").exists()
    assert not Draft.objects.exists()
