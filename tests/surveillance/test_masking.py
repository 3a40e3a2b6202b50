"""A seal's number is shown nowhere while it may be on a wheel."""

import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from pypdf import PdfReader

from casino.house.remarks import MASK
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.content import contents_of
from casino.records.models import Notice, Record
from casino.records.operations import operation
from casino.records.verification import verify
from casino.refusals import Invalid
from surveillance.cards import queries as cards
from surveillance.seals import operations, queries
from tests.disputes.desk import Desk
from tests.logbook import desk
from tests.pages.posting import visit
from tests.surveillance.room import rows

# Letters that no digest or identifier can hold by chance.
NUMBER = re.compile(r"ZQ-\d+")
LISTS = [
    "/api/v1/wheel-seals/",
    "/api/v1/records/",
    "/api/v1/notices/",
    "/api/v1/waiting/",
    "/api/v1/journal/",
]


@pytest.fixture
def shown(room, client):
    """The numbers that a casino manager can find by any way of reading."""
    client.force_login(room.house.staff["701"].account, backend="casino.web.access.StaffBackend")
    room.unseal("AR1")

    def look():
        records = list(Record.objects.filter(table__name="AR1"))
        pages = [reverse("board"), reverse("waiting"), reverse("registers"), *LISTS]
        pages += [path for r in records for path in (r.get_absolute_url(), f"/api/v1/records/{r.pk}/")]
        replies = [client.get(path) for path in pages]
        assert {path: r.status_code for path, r in zip(pages, replies, strict=True)} == dict.fromkeys(
            pages, 200
        )
        replies.append(client.get("/do/seal-removal/?table=AR1"))
        texts = [reply.content.decode() for reply in replies]
        texts += [str((c.record.summary, c.facts, c.grids)) for c in contents_of(records)]
        return set(NUMBER.findall(" ".join([*texts, *map(str, Notice.objects.all())])))

    return look


def test_numbers_are_masked_from_placing_until_their_removal_is_signed(room, shown):
    room.void(room.place("AR1", "ZQ-1", "ZQ-7"))
    placing = room.place("AR1", "ZQ-1", "ZQ-2")
    assert shown() == set()
    room.sign(placing)
    room.read("AR1", "ZQ-1", "ZQ-3")
    room.void(room.read("AR1", "ZQ-1", "ZQ-2"))
    removal = room.read("AR1", "ZQ-1", "ZQ-4")
    assert shown() == set()
    room.sign(removal)
    assert shown() == {"ZQ-1", "ZQ-2", "ZQ-3", "ZQ-4", "ZQ-7"}


def test_a_number_read_at_the_wrong_table_is_masked_while_it_is_on_its_own(room):
    misreading = room.read("AR1", "004473", "004479")
    room.unseal("AR1")
    assert rows(misreading) == [("Read", MASK), ("Read", "004479")]
    room.unseal("AR2")
    assert rows(misreading) == [("Read", "004473"), ("Read", "004479")]


def test_a_number_cannot_be_left_in_the_remarks(room):
    with pytest.raises(Invalid, match="out of the remarks"):
        room.read("AR1", "004471", "004472", remarks="Hard to read 004471.")


def test_the_api_answers_a_misreading_and_a_removal_without_a_number(room, client):
    client.force_login(room.house.staff["501"].account, backend="casino.web.access.StaffBackend")
    for key, form in (("first-reading", "seal_reading"), ("second-reading", "seal_removal")):
        sent = {"table": "AR2", "numbers": ["004473", "004479"]}
        reply = client.post(
            "/api/v1/seal-removals/", sent, "application/json", headers={"Idempotency-Key": key}
        )
        assert reply.json()["form"] == form
        assert not re.search(r"\b00447\d\b", reply.content.decode())
    (held,) = client.get("/api/v1/wheel-seals/?held=true").json()["results"]
    assert (held["table"], held["state"], held["held_by"]) == ("AR2", "held", reply.json()["id"])
    assert [wheel["table"] for wheel in client.get("/api/v1/wheel-seals/?held=false").json()["results"]] == [
        "AR1"
    ]


def test_reading_the_register_takes_no_more_queries_for_more_wheels(room):
    def count():
        with CaptureQueriesContext(connection) as made:
            contents_of(Record.objects.filter(form="seal_setup"))
            queries.states(), cards.states(), queries.loose_ends(room.day), cards.loose_ends(room.day)
        return len(made)

    counts = []
    for name in ("AR3", "AR4", "AR5", "AR6"):
        operations.record_seals(
            room.act("701"), table=room.house.add_table(name), numbers=[name], again=[name]
        )
        counts.append(count())
    assert len(set(counts)) == 1


def test_a_printed_form_masks_the_seals_in_place(room, client):
    client.force_login(room.house.staff["701"].account, backend="casino.web.access.StaffBackend")
    set_up = Record.objects.get(form="seal_setup", table__name="AR1")

    def printed():
        reply = client.get(reverse("record-pdf", args=[set_up.pk]))
        return PdfReader(io.BytesIO(reply.getvalue())).pages[0].extract_text()

    assert printed().count(MASK) == 2
    room.unseal("AR1")
    assert {"004471", "004472"} <= set(printed().split())


@pytest.mark.both_databases
def test_a_number_in_a_remark_is_masked_from_its_placing_to_its_removal_and_nothing_else_is(pit):
    pit.start_day()
    pit.record_seals("AR2", "17", "18")
    pit.record_seals("AR1", "1", "2")
    pit.unseal("AR1")
    written = "zq-4471/20500, not 120500, 205001 or 20500.00. Seal 17 is loose. 17 came up."
    message = desk.write(pit, written)
    placing = pit.seal("AR1", "ZQ-4471", "20500", sign=False)
    masked = f"{MASK}/{MASK}, not 120500, 205001 or 20500.00. Seal {MASK} is loose. 17 came up."
    assert masked in visit("201", message).text
    pit.finish(placing)
    assert masked in visit("201", message).text
    pit.unseal("AR1")
    pit.unseal("AR2")
    assert written in visit("201", message).text


def test_a_filter_or_a_search_does_not_find_a_masked_number_digit_by_digit(pit):
    pit.start_day()
    pit.record_seals("AR1", "004471", "004472")
    desk.report(pit, account="Seal 004471 was handled at 23:15")

    def found(words):
        pages = (f"/api/v1/incidents/?words={words}", f"/search/?q={words}")
        return ["was handled" in visit("101", page).html for page in pages]

    assert (found("0044"), found("004471"), found("23:15")) == ([False] * 2, [False] * 2, [True] * 2)
    pit.unseal("AR1")
    assert found("004471") == [True] * 2


def test_an_operation_copies_a_remark_as_it_was_written(pit):
    @operation(MANAGERS)
    def quote(act, *, record):
        return notices.alert("message", f"{record.summary} / {pit.fresh(record).summary}", to=MANAGERS)

    pit.start_day()
    pit.record_seals("AR1", "004471", "004472")
    message = pit.fresh(desk.write(pit, "Watch 004471"))
    assert "004471" not in message.summary
    alert = quote(pit.act("601"), record=message)
    assert Notice.objects.get(pk=alert.pk).text.count(MASK) == 2
    assert verify().findings == []
    pit.unseal("AR1")
    assert Notice.objects.get(pk=alert.pk).text.count("Watch 004471") == 2


def told_of_a_number(pit, number):
    found = notices.open_notices().filter(kind="seal_in_remark")
    return [each for each in found if each.is_for(pit.person(number))]


@pytest.mark.both_databases
def test_a_list_of_guesses_does_not_show_which_is_right_and_surveillance_is_told(pit):
    pit.start_day()
    pit.record_seals("AR1", "004471", "884472")
    desk.write(pit, " ".join(f"0043{n:02}" for n in range(100)))
    assert told_of_a_number(pit, "501") == []
    guesses = desk.write(pit, " ".join(f"0044{n:02}" for n in range(100)) + " at 23:15", by="201")
    assert " ".join([MASK] * 100) + " at 23:15" in visit("201", guesses).text
    (alert,) = told_of_a_number(pit, "501")
    assert (alert.record, "AR1" in alert.text, str(pit.person("201")) in alert.text) == (guesses, True, True)
    assert not re.search(f"4471|{MASK}", alert.text)
    assert alert.text not in visit("201", guesses).text
    assert verify().findings == []


def test_one_alert_stands_for_each_writer_and_a_writer_cannot_acknowledge_their_own(pit):
    pit.start_day()
    pit.record_seals("AR2", "17", "18")
    pit.record_seals("AR1", "1", "2")
    pit.unseal("AR1")
    pit.seal("AR1", "ZQ-4471", "ZQ-4472", sign=False)
    desk.write(pit, "17 came up")
    assert told_of_a_number(pit, "501") == []
    for text in ("Seal 17 is loose", "Seal 18 is loose too", "Is it zq-4471?"):
        desk.write(pit, text)
    assert [re.findall("AR[12]", each.text) for each in told_of_a_number(pit, "501")] == [["AR2"], ["AR1"]]
    desk.watch(pit, "Seal 17 was handled", kind="cheating")
    assert [len(told_of_a_number(pit, number)) for number in ("501", "601")] == [2, 1]


def test_a_writer_who_changes_name_gets_no_second_alert_about_the_same_wheel(pit):
    pit.start_day()
    pit.record_seals("AR2", "17", "18")
    desk.write(pit, "Seal 17 is loose", by="201")
    with journal.writing("rename", by=None, now=timezone.now()):
        journal.put(pit.person("201"), name="Someone Else")
    desk.write(pit, "Seal 18 is loose too", by="201")
    assert len(told_of_a_number(pit, "501")) == 1


def test_a_form_that_starts_from_a_masked_remark_does_not_store_the_mask(pit):
    pit.start_day()
    pit.open("AR1")
    pit.record_seals("AR2", "004471", "004472")
    cases = Desk(pit)
    dispute = cases.open(claimed=150)
    first = cases.decide(dispute, payment=150, paid_at="cash_desk", reason="See clip 004471")
    pit.void(first)
    offered = visit("101", f"/do/dispute-decision/?dispute={dispute.pk}&replaces={first.pk}")["reason"]
    terms = {"payment": 150, "paid_at": "cash_desk", "reason": offered}
    again = cases.decide(dispute, **terms, replaces=pit.fresh(first))
    pit.close("AR1")
    (box,) = pit.boxes("AR1")
    count = pit.soft_count(box, {100: 1}, other_slips="Fill 004472")
    slips = visit("601", f"/do/soft-count/?box={box.pk}&replaces={count.pk}")["other_slips"]
    assert (offered, slips) == (f"See clip {MASK}", f"Fill {MASK}")
    correction = pit.soft_count(box, {100: 2}, other_slips=slips, replaces=pit.fresh(count), reason="Two")
    pit.unseal("AR2")
    assert "See clip 004471" in visit("601", again).text
    assert "Fill 004472" in visit("601", correction).text
