"""A time in the hour that comes twice is asked about, and one in the hour that never comes is refused."""

from datetime import UTC, date, datetime

import pytest
from django.utils import timezone
from rest_framework import serializers

from casino.records.models import Record
from casino.web.fields import MomentField
from casino.web.submissions import SUBMISSIONS
from tables.staffing.models import Duty
from tests.pages.posting import chips, visit

# London's clocks went back from 02:00 BST to 01:00 GMT on 26 October 2025, and on from 01:00 on 30 March.
PAPER = chips({25: 20}) | {"paper_number": "P-7", "happened_at": "2025-10-26T01:30"}


@pytest.fixture
def london(house, pit):
    house.change(time_zone="Europe/London")
    pit.now = datetime(2025, 10, 25, 19, tzinfo=UTC)
    pit.start_day(date(2025, 10, 25))
    pit.open("AR1")


@pytest.mark.parametrize(("which", "hour"), [(0, 0), (1, 1)])
def test_a_paper_time_in_the_repeated_hour_is_asked_about(london, which, hour):
    asked = visit("101", "/do/fill/?table=AR1").send(PAPER)

    assert asked.status == 400
    assert "01:30 came twice on 26 October 2025, when the clocks went back" in asked.text
    assert "The first (BST)" in asked.text
    assert "The second (GMT)" in asked.text
    assert {name: asked[name] for name in PAPER} == PAPER
    assert (asked["happened_at:fold"], Record.objects.filter(form="fill").count()) == ("", 0)

    asked.send({"happened_at:fold": asked.options["happened_at:fold"][which]})

    assert Record.objects.get(form="fill").happened_at == datetime(2025, 10, 26, hour, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("00:59", datetime(2025, 10, 25, 23, 59, tzinfo=UTC)), ("02:00", datetime(2025, 10, 26, 2, tzinfo=UTC))],
)
def test_a_time_beside_that_hour_is_taken_at_once_whatever_was_chosen_before(london, typed, meant):
    sent = PAPER | {"happened_at": f"2025-10-26T{typed}", "happened_at:fold": "1"}
    visit("101", "/do/fill/?table=AR1").send(sent)
    assert Record.objects.get(form="fill").happened_at == meant


def test_a_time_in_the_skipped_hour_is_refused_by_name(london):
    answer = visit("101", "/do/fill/?table=AR1").send(PAPER, happened_at="2025-03-30T01:30")
    assert answer.status == 400
    assert "There was no 01:30 on 30 March 2025: the clocks went forward" in answer.text
    assert "happened_at:fold" not in answer.options


@pytest.mark.parametrize("typed", ["2025-13-45T01:30", "0001-01-01T00:00", "9999-12-31T23:59", "soon"])
def test_a_time_that_cannot_be_read_is_refused_and_kept(london, typed):
    answer = visit("101", "/do/fill/?table=AR1").send(PAPER, happened_at=typed)
    assert (answer.status, answer["happened_at"]) == (400, typed)


def test_hours_that_end_at_an_earlier_clock_time_are_kept_and_shown_again_as_they_were(london):
    sent = {"arrived": "2025-10-26T01:45", "left": "2025-10-26T01:15", "reason": "Called in"}
    visit("601", "/do/add-hours/?staff=301").send(sent | {"arrived:fold": "0", "left:fold": "1"})
    duty = Duty.objects.get()
    assert (duty.left_at - duty.arrived_at).total_seconds() == 30 * 60

    page = visit("601", f"/do/correct-hours/?duty={duty.pk}")

    assert (page["arrived:fold"], page["left"], page["left:fold"]) == ("0", "2025-10-26T01:15", "1")


def test_a_program_gives_the_offset_in_the_repeated_hour():
    with timezone.override("Europe/London"):
        first = MomentField().run_validation("2025-10-26T01:30+01:00")
        second = MomentField().run_validation("2025-10-26T01:30Z")
        with pytest.raises(serializers.ValidationError, match=r"\+01:00 for the first, or \+00:00"):
            MomentField().run_validation("2025-10-26T01:30")
    assert (second - first).total_seconds() == 3600


def test_a_change_of_half_an_hour_is_asked_about_too():
    with timezone.override("Australia/Lord_Howe"):
        MomentField().run_validation("2025-04-06T01:29")
        with pytest.raises(serializers.ValidationError, match="came twice"):
            MomentField().run_validation("2025-04-06T01:30")


def test_every_date_and_time_that_an_entry_takes_is_such_a_field():
    fields = [field for entry in SUBMISSIONS.values() for field in entry.serializer()().fields.values()]
    assert {type(field) for field in fields if isinstance(field, serializers.DateTimeField)} == {MomentField}
