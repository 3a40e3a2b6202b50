from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import WORKERS, Role
from casino.records.slots import DEALER, PIT_BOSS
from casino.web.fields import NumberedRowField, PlayerField, ReasonField, RecordField, SignerField, StaffField
from casino.web.submissions import PageOptions, Proposal, Submission
from tables.floor.models import Table
from tables.floor.serializers import PitField, TableField
from tables.floor.submissions import staff_at
from tables.logbook import operations, queries
from tables.logbook.kinds import FREE_TEXT_KINDS, Cause, Error, Kind, errors_at
from tables.logbook.models import MAX_ACCOUNT, OwnKind
from tables.logbook.record_types import OBSERVER
from tables.logbook.serializers import OwnKindSerializer

ADDRESSEES = [(role.value, role.label) for role in Role if role in WORKERS]


def _tables(**only: Any) -> Sequence[tuple[Any, str]]:
    return [(table.name, table.name) for table in Table.objects.filter(active=True, **only)]


def _dealer_field() -> StaffField:
    return StaffField(DEALER.roles, required=False, help_text="By default, whoever is posted there.")


class KindField(serializers.ChoiceField):
    """One of its choices, or the `code` of a kind that the house has added."""

    def __init__(self, choices: Sequence[tuple[str, str]], of: str) -> None:
        self.of = of
        super().__init__(choices)

    def to_internal_value(self, data: Any) -> Any:
        is_own = isinstance(data, str) and data not in self.choices and data in queries.own_kinds(self.of)
        return data if is_own else super().to_internal_value(data)


class KindShape(OpenApiSerializerFieldExtension):
    target_class = KindField

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        usual = ", ".join(f"`{code}`" for code in self.target.choices if code != Kind.OWN)
        return {"type": "string", "description": f"{usual}, or the `code` of one of `own-kinds`."}


def _with_own(usual: Iterable[Kind | Error], of: str) -> list[tuple[str, str]]:
    own = [(code, each.name) for code, each in queries.own_kinds(of).items()]
    return [*((each.value, str(each.label)) for each in usual), *own]


class IncidentSubmission(Submission):
    """Report an incident, such as suspected cheating or an emergency, or something observed."""

    code, path, title, button = "incident", "incident-reports", "Report an incident", "Sign and report"
    operation = operations.report_incident
    on_paper = True
    acts_on = ()
    # Any report may turn out to be in confidence, and its writer is known only by the PIN at the end.
    private = True
    may_answer_receipt = True

    class Input(serializers.Serializer):
        kind = KindField([(kind.value, kind.label) for kind in FREE_TEXT_KINDS], OwnKind.List.INCIDENTS)
        account = ReasonField(label="What happened", max_length=MAX_ACCOUNT)
        table = TableField(required=False)
        staff = StaffField(label="Member of staff", required=False)
        player = PlayerField(required=False)
        in_confidence = serializers.BooleanField(
            default=False,
            help_text="Only managers, surveillance, compliance and auditors see it. The pit is not told.",
        )
        pit = PitField(required=False, help_text="Where it was not at a table.")
        video = serializers.CharField(
            label="Video reference", max_length=100, required=False, allow_blank=True
        )
        signer = SignerField(label="Reported by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        kinds = _with_own(FREE_TEXT_KINDS, OwnKind.List.INCIDENTS)
        return PageOptions(folded={"pit", "video"}, choices={"kind": kinds})


class TableNoteSubmission(Submission):
    subject = ("table",)
    on_paper = True
    acts_on = ()
    may_answer_receipt = True


class NoSpinSubmission(TableNoteSubmission):
    """Note a no-spin, with its cause."""

    code, path, title, button = "no-spin", "no-spins", "No-spin", "Sign"
    operation = operations.call_no_spin

    class Input(serializers.Serializer):
        table = TableField()
        cause = serializers.ChoiceField(Cause.choices)
        dealer = _dealer_field()
        remarks = ReasonField(required=False)
        signer = SignerField(label="Reported by")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _tables(has_wheel=True)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        operations.check_wheel(given["table"])
        causes = [Proposal(cause.label, {"cause": cause.value}) for cause in Cause]
        return PageOptions(initial=staff_at(given["table"]), proposals=causes)


class ReshuffleSubmission(TableNoteSubmission):
    """The pit boss grants a player's request for a reshuffle. The duty manager is alerted."""

    code, path, title, button = "reshuffle", "reshuffles", "Reshuffle on request", "Sign and tell the manager"
    operation = operations.reshuffle

    class Input(serializers.Serializer):
        table = TableField()
        player = PlayerField(label="Asked for by", required=False)
        remarks = ReasonField(required=False)
        signer = SignerField(PIT_BOSS.roles | PIT_BOSS.stand_ins, label="Pit boss")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _tables(packs__gt=0)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        operations.check_cards(given["table"])
        return PageOptions(
            facts=[("Who may grant it", "Only the pit boss, never the dealer or the inspector")]
        )


class DealerErrorSubmission(TableNoteSubmission):
    """Note a dealer's error of procedure. Each game has its own list."""

    code, path, title, button = "dealer-error", "dealer-errors", "Procedure error", "Sign"
    operation = operations.note_error

    class Input(serializers.Serializer):
        table = TableField()
        error = KindField(Error.choices, OwnKind.List.ERRORS)
        dealer = _dealer_field()
        remarks = ReasonField(required=False)
        signer = SignerField(OBSERVER.roles, label="Seen by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        errors = _with_own(errors_at(given["table"]), OwnKind.List.ERRORS)
        return PageOptions(initial=staff_at(given["table"]), choices={"error": errors}, needed={"dealer"})


class OwnKindField(NumberedRowField):
    model, noun = OwnKind, "kind"

    def offered(self) -> QuerySet[OwnKind]:
        return OwnKind.objects.all()


class AddOwnKindSubmission(Submission):
    """Add a kind of incident or of procedure error to the house's lists."""

    code, path, title, button = "add-own-kind", "setup/own-kinds", "Add a kind of your own", "Save"
    operation, Output = operations.add_own_kind, OwnKindSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        list = serializers.ChoiceField(OwnKind.List.choices, label="On the list of")
        name = serializers.CharField(max_length=60, help_text="It never changes.")
        tells_manager = serializers.BooleanField(label="Each one alerts the duty manager", default=False)


class ChangeOwnKindSubmission(Submission):
    """Take one of the house's own kinds out of use, or change whether it alerts."""

    code, path, title, button = "change-own-kind", "setup/own-kind-changes", "Change a kind", "Save"
    operation, Output = operations.change_own_kind, OwnKindSerializer
    subject = ("kind",)
    edits = OwnKind

    class Input(serializers.Serializer):
        kind = OwnKindField()
        tells_manager = serializers.BooleanField(label="Each one alerts the duty manager")
        active = serializers.BooleanField(label="In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            initial={name: getattr(given["kind"], name) for name in ("tells_manager", "active")}
        )


class MessageSubmission(Submission):
    """Write in a pit's message book. Give `to_role` or `to_staff` to alert someone as well."""

    code, path, title, button = "message", "pit-messages", "Message", "Write it in the book"
    operation = operations.write_message
    subject = ("pit",)
    on_paper = True
    acts_on = ()
    outlasts_page = True
    may_answer_receipt = True

    class Input(serializers.Serializer):
        pit = PitField()
        text = ReasonField(label="Message")
        to_role = serializers.ChoiceField(ADDRESSEES, label="Alert a role", required=False)
        to_staff = StaffField(label="Or a person", required=False)


class MessageDoneSubmission(Submission):
    """Say that a message has been dealt with. Voiding the answer opens the message again."""

    code, path, title, button = "message-done", "message-answers", "Dealt with", "Dealt with"
    operation = operations.deal_with
    subject = ("message",)
    acts_on = ()
    outlasts_page = True
    may_answer_receipt = True

    class Input(serializers.Serializer):
        message = RecordField()
        note = ReasonField(label="What was done", required=False)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        waiting = queries.still_open(queries.all_messages()).order_by("pk")
        return [(message.pk, message.record.summary) for message in waiting]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        message = operations.check_open(given["message"])
        return PageOptions(facts=[(f"From {message.record.author_name}", message.text)])
