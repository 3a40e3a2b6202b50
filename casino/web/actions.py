"""What can be done to a record of any type. Their pages are under the record's own URL."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, PIT_LEADERS, Role
from casino.records import notices, signing, voids
from casino.records.content import Content, SlotState
from casino.records.models import Notice, Record, Status
from casino.records.operations import OperationContext
from casino.records.record_types import may_read, record_type_of
from casino.records.slots import SLOTS
from casino.refusals import Refused
from casino.web.api.serializers import NoticeSerializer
from casino.web.fields import NumberedRowField, ReasonField, RecordField, SignerField, StaffField
from casino.web.signature_pad import vacancies_of
from casino.web.staleness import Given, Watched, of_row, standing_of
from casino.web.submissions import PageOptions, Submission

_IS_EXCEPTION = "This is an exception, and goes into the day's report."


class NoticeField(NumberedRowField):
    model = Notice


class ShownSerializer(serializers.Serializer):
    """A record as the signer saw it."""

    id = serializers.IntegerField(min_value=1, max_value=10**18)
    digest = serializers.CharField(max_length=64)

    def to_internal_value(self, data: Any) -> signing.Shown:
        return signing.Shown(**super().to_internal_value(data))


class SlotOnRecords(serializers.Serializer):
    records = serializers.ListField(
        child=ShownSerializer(), source="shown", min_length=1, max_length=signing.MAX_TOGETHER
    )
    place = serializers.ChoiceField(list(SLOTS))


class Sign(Submission):
    """Sign one place on one or more records with one PIN: all of them, or none."""

    path, schema_name, title = "signatures", "sign", "Sign"
    operation = signing.sign

    class Input(SlotOnRecords):
        signer = SignerField()


class ShownPlaceSerializer(SlotOnRecords):
    def to_internal_value(self, data: Any) -> signing.ShownPlace:
        return signing.ShownPlace(**super().to_internal_value(data))


class SignSeveral(Submission):
    """Sign different places on different records with one PIN: all of them, or none."""

    path, schema_name, title = "joint-signatures", "sign-several", "Sign several places"
    operation = signing.sign_several

    class Input(serializers.Serializer):
        places = serializers.ListField(child=ShownPlaceSerializer(), min_length=1, max_length=20)
        signer = SignerField()


class AcknowledgeRoutine(Submission):
    """Acknowledge several routine notices at once. One that has been acknowledged is passed over."""

    path, schema_name = "routine-acknowledgements", "acknowledge-routine"
    title, operation = "Acknowledge routine notices", notices.acknowledge_routine

    class Input(serializers.Serializer):
        notices = serializers.ListField(child=NoticeField(), min_length=1, max_length=notices.MOST_TOGETHER)

    class Output(serializers.Serializer):
        notices = NoticeSerializer(many=True)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        return {"notices": super().perform(ctx, data)}


class Acknowledge(Submission):
    """Acknowledge a notice that is addressed to one of the caller's roles."""

    path, schema_name, title = "acknowledgements", "acknowledge", "Acknowledge"
    operation, Output = notices.acknowledge, NoticeSerializer

    class Input(serializers.Serializer):
        notice = NoticeField()
        note = ReasonField(required=False)


class Action(Submission):
    """A submission that a record's page links to. Its page first binds it with `for_record`."""

    carried = ("record", "records")
    # What the link to it says.
    label: str
    # Its page goes back to the record, and not on to the record that it wrote.
    returns_to_record: ClassVar[bool] = False

    def for_record(self, content: Content) -> "Action":
        self.content, self.record = content, content.record
        return self

    def preset(self) -> dict[str, Any]:
        """The input that names the record, as the API takes it."""
        if "record" in self.Input().fields:
            return {"record": self.record.pk}
        together = filter(None, [self.record, self.record.standing.partner])
        return {"records": [{"id": each.pk, "digest": each.digest} for each in together]}

    def check(self) -> None:
        """Refuse, if there is no point in offering it."""

    def is_offered(self, staff: Staff) -> bool:
        try:
            self.check()
        except Refused:
            return False
        return staff.holds(self.roles)

    def watched(self, staff: Staff, given: Given) -> list[Watched]:
        """To void a form that has since taken effect is not what was meant."""
        record = Record.objects.select_related("standing").get(pk=self.record.pk)
        kept = of_row(record.standing, "named_codes", now=lambda: f"Someone else now finishes {record}.")
        return [standing_of(record), kept]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        self.check()
        facts = [(self.record.label, self.record.summary)]
        if partner := self.record.standing.partner:
            facts.append(("Together with", partner.label))
        return PageOptions(heading=f"{self.title} · {self.record}", facts=facts)


class Void(Action):
    """Void a record. The answer is the void, which may need a second signature before it takes effect."""

    path, schema_name, title, button = "voids", "void", "Void", "Void it"
    operation = voids.void

    class Input(serializers.Serializer):
        record = RecordField()
        reason = ReasonField(
            help_text="The form keeps its number, and stays in its register, struck through."
        )
        signer = SignerField(voids.VOIDERS, label="Voided by")

    def for_record(self, content: Content) -> Action:
        self.label = "Withdraw this void" if content.record.form == voids.VoidType.code else "Void"
        return super().for_record(content)

    def check(self) -> None:
        voids.check_voidable(self.record)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        page, slots = super().page_options(staff, given), voids.slots_to_void(self.record)
        readers = [s for s in active_staff() if s.holds(voids.VOIDERS) and may_read(s, self.record)]
        able = [person for person in readers if any(slot.admits(person) for slot in slots)]
        able.sort(key=lambda person: person != staff)
        page.choices["signer"] = [(person.number, str(person)) for person in able]
        return page


class SlotAction(Action):
    """Done to one of a record's empty signature slots."""

    def suits(self, state: SlotState) -> bool:
        return state.due and not state.slot.approval

    @property
    def states(self) -> Sequence[SlotState]:
        return [state for state in self.content.slots if self.suits(state)]

    def check(self) -> None:
        if not self.states:
            raise Refused(f"{self.record} has no empty place for which that can be done.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        page = super().page_options(staff, given)
        page.choices["place"] = [(state.slot.code, state.slot.label) for state in self.states]
        if len(self.states) == 1:
            page.initial["place"] = self.states[0].slot.code
        return page


class MarkNobody(SlotAction):
    """Say that nobody is available for a place. This is an exception, and two people must still sign."""

    path, schema_name = "nobody-available", "mark-nobody"
    title, label, button = "Nobody available", "Nobody available", "Mark the place"
    operation = signing.mark_nobody

    class Input(SlotOnRecords):
        reason = ReasonField(help_text=_IS_EXCEPTION)
        signer = SignerField(PIT_LEADERS | {Role.SURVEILLANCE}, label="Marked by")

    def suits(self, state: SlotState) -> bool:
        return super().suits(state) and state.named is None


class Attest(SlotAction):
    """A manager and a witness vouch for a signer who did the work and has gone home."""

    path, schema_name = "attestations", "attest"
    title, label, button = "Attest", "Attest for someone who has left", "Attest"
    operation = signing.attest

    class Input(SlotOnRecords):
        absent = StaffField(label="Who did the work")
        reason = ReasonField(help_text=_IS_EXCEPTION)
        manager = SignerField(MANAGERS)
        witness = SignerField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        page = super().page_options(staff, given)
        roles = {role for state in self.states for role in state.slot.roles | state.slot.stand_ins}
        able = [person for person in Staff.objects.all() if not roles.isdisjoint(person.roles)]
        page.choices["absent"] = [
            (person.number, str(person) if person.active else f"{person}, switched off")
            for person in sorted(able, key=lambda person: not person.active)
        ]
        return page


class Override(SlotAction):
    """A manager, as `signer`, lets someone else finish what a dealer or inspector began."""

    path, schema_name = "overrides", "override"
    title, label, button = "Change of staff", "Let someone else finish", "Change the name"
    operation, returns_to_record = voids.override, True

    class Input(serializers.Serializer):
        record = RecordField()
        place = serializers.ChoiceField(list(SLOTS))
        staff = StaffField(label="Who finishes it")
        reason = ReasonField(help_text=_IS_EXCEPTION)
        signer = SignerField(MANAGERS, label="Manager")

    def suits(self, state: SlotState) -> bool:
        is_kept = self.record.status == Status.PENDING and bool(state.named) and not state.signature
        return is_kept and not record_type_of(self.record).why_no_override(self.record, state.slot.code)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        page = super().page_options(staff, given)
        page.facts += [(f"{state.slot.label} who began it", str(state.named)) for state in self.states]
        empty = vacancies_of([self.content])[self.record.pk]
        freed = [(state, empty.without_name(state.slot)) for state in self.states]
        able = [
            s
            for s in active_staff()
            if any(s != each.named and left.is_open_to(s, each.slot) for each, left in freed)
        ]
        page.choices["staff"] = [(person.number, str(person)) for person in able]
        return page


# By the last part of their pages' URLs.
ACTIONS: Mapping[str, type[Action]] = {
    "nobody": MarkNobody,
    "attest": Attest,
    "override": Override,
    "void": Void,
}
