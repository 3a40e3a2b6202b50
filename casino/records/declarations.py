"""The two forms that are about other forms."""

from collections.abc import Sequence

from casino.house.roles import EVERYONE
from casino.records import effects, journal
from casino.records.models import Override, Record, Status, Void
from casino.records.places import MANAGER, VOIDER, WITNESS, Place
from casino.records.registry import Form, body_of, form_of
from casino.refusals import Refused

REGISTER = "Voids and overrides"


class VoidForm(Form):
    code = "void"
    title = "Void"
    register = REGISTER
    # Each void takes its audience from the record that it voids.
    readers = EVERYONE
    signed_by_readers = True
    body = Void
    # The void of a slip that was refused says by whom.
    staff_named_in = ("reason",)
    places = (VOIDER, WITNESS)
    # What it voids decides whether it takes a manager.
    housekeeping = True
    void_is_exception = False
    instead_of_void = "Reissue the form that it voided."

    def void_places(self, record: Record) -> Sequence[Place]:
        return (VOIDER,)

    def on_effect(self, record: Record) -> None:
        target = body_of(record, Void).target
        if needs_manager(target) and MANAGER.code not in record.place_codes.split():
            raise Refused(
                f"{target} has been counted since, so this takes a manager. Withdraw {record} and retry."
            )
        effects.carry_out_void(target, by=record)

    def on_abandon(self, record: Record) -> None:
        target = body_of(record, Void).target
        for held in filter(None, [target, target.standing.partner]):
            journal.put(held.standing, awaiting=None)


class OverrideForm(Form):
    code = "override"
    title = "Change of staff"
    register = REGISTER
    readers = EVERYONE
    body = Override
    staff_named_in = ("was", "now")
    places = (MANAGER,)
    housekeeping = True


def needs_manager(record: Record) -> bool:
    form = form_of(record)
    reported = record.status == Status.IN_EFFECT and any(
        shift.day.reported_in.signed_off for shift in form.touches(record)
    )
    return reported or form.is_settled(record)
