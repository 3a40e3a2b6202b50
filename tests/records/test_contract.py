"""What holds for every form. A new form fails here until `scenes` can play it."""

from copy import copy

import pytest
from django.db import DatabaseError, connection, transaction

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records import guards, journal, signing, voids
from casino.records.models import PieceLine, Record, Signature, Standing, Status
from casino.records.operations import KeyReused
from casino.records.record_types import RECORD_TYPES, may_read
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from tests.areas import every
from tests.copies import undone
from tests.records.scenes import SCENES, stage

pytestmark = pytest.mark.both_databases

# These take effect as they are submitted: they have no places, or their one signer comes with them.
# A folder of tests names its own in its `scenes.py`.
AT_ONCE = {
    *("click", "pouch_draw", "seal_setup", "seal_reading", "checked_round", "audit_decision"),
    *("seal_clearance", "slip_refusal", "slip_parking", "override", "sign_off", "day_withdrawal"),
    *(form for area in every("scenes") for form in getattr(area, "AT_ONCE", ())),
}


def run(sql, *values):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql, values)


def rows_of(record):
    """Each table in which this record has a row."""
    form = RECORD_TYPES[record.form]
    models = [model for model in (form.body, *form.lines, PieceLine, Signature) if model]
    return [model._meta.db_table for model in models if model.objects.filter(record=record).exists()]


def test_every_form_has_a_scene():
    assert set(SCENES) == set(RECORD_TYPES)


def a_failed_submission_leaves_nothing_and_uses_no_serial(pit, form, submission):
    before = Record.objects.filter(form=form).count(), journal.anchor()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(journal, "_append", lambda *_, **__: run("SELECT * FROM the_disk_is_full"))
        with pytest.raises(DatabaseError):
            submission.send()
    assert (Record.objects.filter(form=form).count(), journal.anchor()) == before
    record = submission.record()
    assert record.serial == before[0] + 1
    assert record.status == (Status.IN_EFFECT if form in AT_ONCE else Status.PENDING)
    assert verify().findings == []


def a_key_gives_its_first_answer_again_and_nothing_else(pit, form, submission):
    first = submission.send(key="k")
    anchor = journal.anchor()
    assert submission.send(key="k") == first
    name = next(iter(submission.arguments))
    submission.arguments = submission.arguments | {name: pit.table("AR2")}
    with pytest.raises(KeyReused):
        submission.send(key="k")
    assert journal.anchor() == anchor


def an_auditor_cannot_submit_it(pit, form, submission):
    submission.by = "901"
    with pytest.raises(Forbidden):
        submission.send()


def it_takes_effect_with_its_last_signature_and_not_before(pit, form, submission):
    record = submission.record()
    while empty := signing.empty_slots(record, list(record.signatures.all())):
        assert record.status == Status.PENDING
        record = pit.sign(record, empty[0].code, pit.someone_for(record, empty[0]))
    assert record.status == Status.IN_EFFECT
    assert {signature.digest for signature in record.signatures.all()} == {record.digest}
    with pytest.raises(signing.AlreadySigned):
        pit.sign(record, record.place_codes.split()[0], "701")
    assert verify().findings == []


def nobody_fills_two_places_whatever_their_roles(pit, form, submission):
    pit.house.add_person("999", *(set(Role) - {Role.AUDITOR, Role.VISITOR}))
    record = submission.record()
    first, *rest = signing.empty_slots(record, list(record.signatures.all()))
    kept = record.standing.named
    if len(record.place_codes.split()) == 1:
        return
    if not record.signatures.exists():
        pit.sign(record, first.code, pit.someone_for(record, first) if first.code in kept else "999")
        first = rest[0]
    with pytest.raises(signing.AlreadySigned, match="two places"):
        pit.sign(record, first.code, record.signatures.first().staff_number)


def a_signature_needs_the_role_and_the_form_as_it_was_shown(pit, form, submission):
    record = submission.record()
    place = signing.empty_slots(record, list(record.signatures.all()))[0]
    with pytest.raises(Forbidden):
        pit.sign(record, place.code, "901")
    other = [signing.Shown(seen.id, "0" * 64) for seen in pit.shown(record)]
    signer = pit.signer(pit.someone_for(record, place))
    with pytest.raises(Refused, match="not the form that was shown"):
        signing.sign(pit.act("601"), shown=other, place=place.code, signer=signer)


def a_void_keeps_its_number_and_the_form_can_be_sent_again(pit, form, submission):
    record = submission.record()
    pit.void(record, by="701")
    assert (pit.fresh(record).status, pit.fresh(record).serial) == (Status.VOID, record.serial)
    with pytest.raises(Refused, match="is void"):
        pit.sign(record, record.place_codes.split()[-1], "102")
    if form == "chip_summary":
        pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    again = pit.finish(submission.record())
    # Withdrawing a void takes a void of its own, from the same book.
    assert again.serial == record.serial + (2 if form == "void" else 1)
    assert verify().findings == []


def only_those_who_may_read_it_sign_its_void(pit, form, submission):
    record = pit.fresh(submission.record())
    strangers = [staff.number for staff in Staff.objects.all() if not may_read(staff, record)]

    def begin(number):
        return voids.void(pit.act("701"), record=record, reason="Wrong", signer=pit.signer(number))

    for number in strangers:
        with pytest.raises(Refused):
            begin(number)
    if record.status == Status.IN_EFFECT and RECORD_TYPES[form].instead_of_void:
        return
    voiding = pit.fresh(begin("701"))
    for place in signing.slots_due(voiding, list(voiding.signatures.all())):
        for number in strangers:
            with pytest.raises(Forbidden):
                pit.sign(voiding, place.code, number)
    assert pit.finish(voiding).status == Status.IN_EFFECT
    assert pit.fresh(record).status == Status.VOID


def the_database_refuses_to_change_it_or_add_to_it(pit, form, submission):
    record = pit.finish(submission.record())
    attempts = [
        "UPDATE record SET summary = 'x' WHERE id = %s",
        "DELETE FROM record WHERE id = %s",
        "INSERT INTO piece_line (entry, record_id, part, value, pieces) VALUES (1, %s, 'chips', 7, 1)",
        *(f"UPDATE {table} SET entry = 1 WHERE record_id = %s" for table in rows_of(record)),
        *(f"DELETE FROM {table} WHERE record_id = %s" for table in rows_of(record)),
    ]
    for sql in attempts:
        with pytest.raises(DatabaseError, match=guards.REFUSAL):
            run(sql, record.pk)


def verification_names_it_when_any_of_its_rows_is_changed(pit, form, submission):
    record = pit.finish(submission.record())
    tables = rows_of(record)
    connection.check_constraints()
    with transaction.atomic():
        guards.drop()
        run("UPDATE record SET summary = 'x' WHERE id = %s", record.pk)
        Standing.objects.filter(record=record).update(status=Status.VOID)
        for table in tables:
            run(f"DELETE FROM {table} WHERE record_id = %s", record.pk)
        found = {each for each in verify().findings if each.startswith((f"{record}:", f"{record},"))}
        transaction.set_rollback(True)
    assert f"{record}: altered (summary)." in found
    assert f"{record}, standing: altered (status)." in found
    assert len([finding for finding in found if finding.endswith("removed.")]) == len(tables)


FOR_EVERY_FORM = [
    a_failed_submission_leaves_nothing_and_uses_no_serial,
    a_key_gives_its_first_answer_again_and_nothing_else,
    an_auditor_cannot_submit_it,
    only_those_who_may_read_it_sign_its_void,
    the_database_refuses_to_change_it_or_add_to_it,
    # Last, because once it has dropped the triggers, SQLite reads its whole schema again at every rollback.
    verification_names_it_when_any_of_its_rows_is_changed,
]
FOR_EVERY_SIGNED_FORM = [
    it_takes_effect_with_its_last_signature_and_not_before,
    nobody_fills_two_places_whatever_their_roles,
    a_signature_needs_the_role_and_the_form_as_it_was_shown,
    a_void_keeps_its_number_and_the_form_can_be_sent_again,
]


@pytest.mark.parametrize("form", sorted(RECORD_TYPES))
def test_it_keeps_the_contract(pit, form):
    submission = stage(pit, form)
    for clause in FOR_EVERY_FORM if form in AT_ONCE else FOR_EVERY_SIGNED_FORM + FOR_EVERY_FORM:
        try:
            with undone(pit):
                clause(pit, form, copy(submission))
        except BaseException as failure:
            failure.add_note(f"{form} breaks the clause: {clause.__name__.replace('_', ' ')}.")
            raise
