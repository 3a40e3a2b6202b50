"""Filters find what the rows say, in every form, and nothing that is hidden."""

import re
from datetime import date, timedelta
from itertools import product

import pytest

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records.content import contents_of
from casino.records.models import Record, Status
from casino.records.record_types import RECORD_TYPES
from casino.web.record_filters import RecordFilter
from office.registers import exports, views
from tables.floor.models import Table
from tests import worked_day
from tests.api.caller import Caller, signed_in
from tests.areas import every
from tests.board.reading import links, text_of
from tests.logbook import desk
from tests.pit import DAY
from tests.records.scenes import stage
from tests.registers.test_registers import csv_rows, listed, workbook
from tests.reports import reading

every("scenes")
both_databases = pytest.mark.both_databases
ONE_DAY = timedelta(days=1)


def found(**filters):
    return set(RecordFilter(filters, Record.objects.all()).qs.values_list("pk", flat=True))


def says(content):
    """All that its page shows."""
    texts = [content.record.summary, *(fact.text for fact in content.facts)]
    texts += [cell for grid in content.grids for row in grid.rows for cell in row]
    for place in content.slots:
        given = place.signature
        texts += (
            [f"{given.staff_name} ({given.staff_number})", given.vouched_by] if given else [str(place.named)]
        )
    return "\n".join(texts)


def check_tables_and_people():
    """Each finds just the records whose pages name it. Returns what each record's page shows."""
    shown = {content.record.pk: says(content) for content in contents_of(Record.objects.all())}
    for table in Table.objects.all():
        naming = {pk for pk, text in shown.items() if re.search(rf"\b{table.name}\b", text)}
        assert found(table=table.name) == naming, table
    for person in Staff.objects.all():
        assert found(person=person.number) == {pk for pk in shown if person.name in shown[pk]}, person
    return shown


@both_databases
def test_a_person_is_found_within_each_register(pit):
    worked_day.play(pit)
    shown = {content.record: says(content) for content in contents_of(Record.objects.all())}
    registers = {RECORD_TYPES[record.form].register for record in shown}
    for person, register in product(map(pit.person, ("101", "301", "501")), sorted(registers)):
        asked = RecordFilter({"person": person.number, "register": register}, Record.objects.all())
        assert asked.is_valid()
        theirs = [
            r.pk for r in shown if RECORD_TYPES[r.form].register == register and person.name in shown[r]
        ]
        assert asked.newest_keys(len(shown)) == sorted(theirs, reverse=True), (person, register)


@both_databases
@pytest.mark.parametrize("form", sorted(RECORD_TYPES))
@pytest.mark.slow
def test_every_form_is_found_by_each_table_and_person_that_it_names_and_by_one_day(pit, form):
    record = stage(pit, form).record()
    shown = check_tables_and_people()
    if pit.fresh(record).status == Status.PENDING:
        pit.finish(record)
        shown = check_tables_and_people()
    rows = reading.csv_rows(exports.export(Record.objects.all(), "csv"))
    days = {pk: date.fromisoformat(row["Gaming day"]) for pk, row in zip(sorted(shown), rows, strict=True)}
    for day in {*days.values(), days[record.pk] + ONE_DAY, days[record.pk] - ONE_DAY}:
        assert found(day=day) == found(since=day, until=day) == {pk for pk in days if days[pk] == day}
        assert found(since=day) == {pk for pk in days if days[pk] >= day}
        assert found(until=day) == {pk for pk in days if days[pk] <= day}


@both_databases
@pytest.mark.slow
def test_a_register_its_exports_and_the_api_take_a_range_of_days(pit):
    for day in (12, 13, 14, 15):
        pit.at(day, 13)
        pit.start_day(DAY.replace(day=day))
        desk.report(pit, account=f"Seen on day {day}")
    query = "?register=Incidents&since=2026-03-13&until=2026-03-14"
    assert listed("901", query) == ["Incident 3", "Incident 2"]
    assert listed("901", "?register=Incidents&since=2026-03-15&until=") == ["Incident 4"]
    assert listed("901", "?register=Incidents&until=2026-03-12") == ["Incident 1"]
    assert [row["Gaming day"] for row in csv_rows("901", query)] == ["2026-03-13", "2026-03-14"]
    assert workbook("901", query)["Records"].max_row == 3
    printed = reading.words(signed_in("901").get(links("901", f"/registers/{query}")["PDF"]).content)
    assert re.findall(r"Seen on day (\d+)", printed)[::2] == ["13", "14"]
    assert "From 13 March 2026 · To 14 March 2026" in printed
    rows = Caller().rows("901", "records", form="incident", since="2026-03-13", until="2026-03-14")
    assert [row["serial"] for row in rows] == [3, 2]
    assert len(listed("901", "?register=Incidents&since=0001-01-01&until=9999-12-31")) == 4


@both_databases
@pytest.mark.parametrize("recent", [1, 4, 7])
@pytest.mark.slow
def test_pages_miss_nothing_whether_or_not_the_latest_records_fill_them(pit, monkeypatch, recent):
    monkeypatch.setattr(views, "PAGE_SIZE", 2)
    monkeypatch.setattr("casino.web.record_filters.RECENT", recent)
    pit.start_day()
    for table in ("AR1", "AR2", "AR1", "AR2", "AR2", "AR1", "AR1", "AR1"):
        desk.report(pit, table=table)
    query, seen = f"?register=Incidents&table=ar1&person=201&since={DAY}", []
    while query:
        seen += listed("901", query)
        query = links("901", f"/registers/{query}").get("Older")
    assert seen == [f"Incident {n}" for n in (8, 7, 6, 3, 1)]
    client, pages, link = signed_in("901"), [], "/api/v1/records/?form=incident&table=ar1&limit=2"
    while link:
        pages.append(client.get(link).json())
        link = pages[-1]["next"]
    assert [[row["serial"] for row in page["results"]] for page in pages] == [[8, 7], [6, 3], [1]]
    assert client.get(pages[-1]["previous"]).json()["results"] == pages[1]["results"]


def test_a_link_to_one_day_fills_in_from_and_to(pit):
    page = signed_in("901").get("/registers/?day=2026-03-14").text
    assert re.findall(r'name="(day|since|until)" value="2026-03-14"', page) == ["since", "until"]


def test_a_range_that_runs_backwards_is_refused_and_kept(pit):
    query = "?since=2026-03-14&until=2026-03-01"
    for path in ("/registers/", "/registers/export.pdf", "/api/v1/records/", "/api/v1/periods/"):
        answer = signed_in("901").get(f"{path}{query}")
        assert (answer.status_code, "before the first" in text_of(answer)) == (400, True), path
    assert 'value="2026-03-01"' in signed_in("901").get(f"/registers/{query}").text


def test_every_list_that_takes_a_day_takes_a_range(pit):
    pit.open("AR1")
    assert len(Caller().rows("901", "periods", since=DAY - ONE_DAY, until=DAY)) == 1
    assert Caller().rows("901", "periods", since=DAY + ONE_DAY) == []
    assert Caller().rows("901", "periods", until=DAY - ONE_DAY) == []
    for path, methods in signed_in("901").get("/api/v1/schema/?format=json").json()["paths"].items():
        taken = {each["name"] for each in methods.get("get", {}).get("parameters", [])}
        assert not {"day", "cursor"} <= taken or {"since", "until"} <= taken, path


@both_databases
def test_the_payout_audit_is_filtered_by_the_table_day_and_dealer_of_the_round(pit):
    decision = stage(pit, "audit_decision")
    pit.at(20, 13)
    decision.record()
    register = "?register=Payout+audit"
    for query in (
        "table=AR1",
        "day=2026-03-14",
        "person=301",
        "since=2026-03-01&until=2026-03-14",
        "shift=Early",
    ):
        assert listed("501", f"{register}&{query}") == ["Audit decision 1"], query
        assert "Audit decision 1" not in listed("101", f"?{query}")
    for query in ("table=AR2", "day=2026-03-20", "person=302", "shift=Late"):
        assert listed("501", f"{register}&{query}") == [], query
    (row,) = csv_rows("501", register)
    assert (row["Gaming day"], row["Shift"], row["Table"]) == ("2026-03-14", "Early", "AR1")


@both_databases
def test_a_form_of_no_shift_is_in_the_gaming_day_on_which_it_was_written(pit):
    for hour, minute in ((11, 59), (12, 0)):
        pit.at(15, hour, minute)
        pit.record_seals("AR1" if minute else "AR2", f"90{hour}1", f"90{hour}2")
    assert [len(found(day=f"2026-03-{day}")) for day in (13, 14, 15, 16)] == [0, 1, 1, 0]


def test_a_dealer_is_found_on_a_colour_after_a_change_of_name(pit):
    marked = stage(pit, "colour_mark_up").record()
    Staff.objects.filter(number="301").update(name="Another Name")
    pit.house.add_person("01", Role.DEALER)
    assert (marked.pk in found(person="301"), found(person="01"), found(person="nobody")) == (
        True,
        set(),
        set(),
    )


@pytest.mark.slow
def test_no_filter_tells_the_pit_of_a_report_in_confidence_or_a_note_of_surveillance(pit):
    def seen():
        queries = ("person=301", "person=302", "person=501", "table=AR1", f"since={DAY}")
        return [(listed("101", f"?{query}"), csv_rows("101", f"?{query}")) for query in queries]

    pit.open("AR1")
    before = seen()
    report = stage(pit, "confidential_report").record()
    note = desk.watch(pit, table="AR1", staff=pit.person("302"))
    assert seen() == before
    assert note.label in listed("701", "?person=302")
    assert report.label in listed("701", f"?person={report.author.number}")


@pytest.mark.slow
def test_a_pdf_past_its_limit_is_refused_and_never_cut_short(pit, monkeypatch):
    monkeypatch.setattr(exports, "MAX_PRINTED", 1)
    pit.open("AR1")
    refused = signed_in("901").get("/registers/export.pdf")
    assert (refused.status_code, "A PDF holds at most 1 " in text_of(refused)) == (400, True)
