import json

import pytest
from django.apps import apps
from django.db import DatabaseError, connection

from casino.house.kinds import Evidence, State, Working
from casino.house.models import Staff
from casino.records import canonical, guards, journal
from casino.records.content import content_of
from casino.records.models import Head, JournalEntry, PieceLine, Record
from casino.records.verification import verify
from casino.refusals import Invalid
from office.setup.operations import chips, staff
from tests.pit import faces
from tests.records.test_contract import run

pytestmark = pytest.mark.both_databases


@pytest.fixture
def fill(pit):
    """A signed fill, in a database whose guards someone has dropped."""
    pit.open("AR1")
    record = pit.fill("AR1", {5: 40, 25: 80, 100: 20})
    connection.check_constraints()
    guards.drop()
    return record


def findings():
    return [finding for finding in verify().findings if "guard triggers" not in finding]


def test_every_model_is_exactly_one_kind_of_data():
    ours = [
        model
        for model in apps.get_models()
        if model.__module__.startswith(("casino", "tables", "surveillance", "floats", "office"))
    ]
    assert len(ours) > 40
    assert [m for m in ours if sum(issubclass(m, kind) for kind in (Evidence, State, Working)) != 1] == []


def test_nothing_is_written_outside_an_operation(house):
    with pytest.raises(RuntimeError):
        journal.put(house.staff["101"], name="Someone else")


def test_altering_the_first_of_three_chip_lines_names_that_form(fill):
    first = PieceLine.objects.filter(record=fill).order_by("pk")[0]
    run("UPDATE piece_line SET pieces = 2 WHERE id = %s", first.pk)
    assert findings() == ["Fill 1, piece line: altered (pieces)."]


def test_a_line_added_behind_the_journal_shows(fill):
    PieceLine.objects.create(entry=fill.entry, record=fill, part="chips", value=50000, pieces=1)
    assert findings() == ["Fill 1, piece line: added outside the journal."]


def test_a_role_given_behind_the_journal_shows(fill):
    Staff.objects.filter(number="301").update(role_codes="dealer casino_manager")
    assert findings() == ["Staff 301: altered (role_codes)."]


def test_missing_guards_show(fill):
    assert "guard triggers are missing" in verify().findings[0]


def test_a_removed_or_edited_entry_breaks_the_chain(fill):
    run(
        "UPDATE journal SET text = REPLACE(text, '\"pieces\":80', '\"pieces\":8') WHERE entry = %s",
        fill.entry,
    )
    assert f"Journal entry {fill.entry} does not match its hash" in findings()[0]
    run("DELETE FROM journal WHERE entry = %s", fill.entry)
    assert findings()[0] == f"Journal entries {fill.entry} to {fill.entry} have been removed."


def test_a_rebuilt_chain_passes_alone_and_fails_against_a_printed_anchor(fill):
    printed = journal.anchor()
    assert [f for f in verify(printed).findings if "anchor" in f] == []
    run("UPDATE piece_line SET pieces = 8 WHERE record_id = %s AND pieces = 80", fill.pk)
    last = JournalEntry.objects.get(entry=fill.entry - 1).hash
    for entry in JournalEntry.objects.filter(entry__gte=fill.entry).order_by("entry"):
        text = entry.text.replace('"pieces":80', '"pieces":8')
        last = canonical.sha256(last, text)
        JournalEntry.objects.filter(entry=entry.entry).update(text=text, hash=last)
    Head.objects.update(hash=last)
    assert findings() == []
    assert "does not match the anchor" in verify(printed).findings[0]


def test_the_hash_of_an_entry_is_fixed_for_good():
    text = canonical.text({"b": "é", "a": [1, None, True]})
    assert text == '{"a":[1,null,true],"b":"\\u00e9"}'
    # SHA-256 of "abc", from FIPS 180.
    assert canonical.sha256("a", "bc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_replacing_or_emptying_a_table_is_refused_too(pit):
    pit.open("AR1")
    connection.check_constraints()
    sqlite = "INSERT OR REPLACE INTO signature SELECT * FROM signature"
    with pytest.raises(DatabaseError, match=guards.REFUSAL):
        run(sqlite if connection.vendor == "sqlite" else "TRUNCATE signature")


@pytest.mark.parametrize("reason", ["a\0b", "\ud800", "x" * 2001])
def test_text_that_one_database_would_refuse_is_refused_on_both(pit, reason):
    pit.open("AR1")
    with pytest.raises(Invalid):
        pit.change_box("AR1", reason=reason)


def test_the_same_count_never_has_the_same_digest(pit):
    pit.open("AR1")
    first = pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    assert len(first.salt) == 32
    pit.void(first)
    second = pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    assert first.salt != second.salt


def test_yesterdays_sheet_is_unchanged_by_a_new_par_and_a_new_name(pit):
    def printed():
        content = content_of(Record.objects.get(form="opening"))
        return content.facts, content.grids, [place.signature.staff_name for place in content.slots]

    pit.open("AR1")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    before = printed()
    chips.change_float(pit.act("701"), float=pit.house.floats["1"], par=faces({25: 400}))
    staff.change_staff(pit.act("701"), staff=pit.person("301"), name="Faraji Mbwana")
    assert printed() == before
    assert "Faraji Said" in before[2]
    assert verify().findings == []


def test_no_pin_or_password_reaches_the_journal(house):
    account = house.staff["101"].account
    text = json.dumps(list(JournalEntry.objects.values_list("text", flat=True)))
    assert "Amina Juma" in text
    assert account.password[-20:] not in text
    assert account.pin_hash[-20:] not in text
