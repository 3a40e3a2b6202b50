from collections.abc import Sequence
from typing import Any, cast

from django.urls import reverse

from casino.house.models import Currency, Shift, Staff
from casino.house.roles import FLOOR_READERS, MANAGERS, PIT_DESK, PIT_LEADERS, Role, only
from casino.records import notices
from casino.records.issuing import other_version, versions_of
from casino.records.models import Record, Signature, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of
from casino.records.slots import DESK_OR_MANAGER, MANAGER, WITNESS, SignatureSlot
from casino.refusals import Refused
from tables.disputes.models import Dispute, DisputeDecision, DisputeEscalation, DisputeNote, Level
from tables.disputes.operations.deadlines import update_standing
from tables.disputes.queries.cases import PAYER_SLOT, Case, case_of
from tables.floor.queries.adjustments import adjustment_shift
from tables.players.operations import cash_log
from tables.players.record_types import NAME_THE_PLAYER, NAMING_LINKS

DECIDER = SignatureSlot("dispute_decider", "Decided by", PIT_DESK, approval=True)
PAYER = SignatureSlot(PAYER_SLOT, "Cashier who paid", only(Role.CASHIER), approval=True)
ANSWERS_AT = {Level.PIT_BOSS: only(Role.PIT_BOSS), Level.MANAGER: MANAGERS}


def _paid_at_the_desk(case: Case) -> list[Record]:
    return [each.record for each in case.decisions if each.paid_at == DisputeDecision.PaidAt.CASH_DESK]


def _first_paid(record: Record) -> Signature:
    """The cashier's signature on the first version of a reissued decision, because the cash went out then."""
    done = [each for each in versions_of(record) if each.standing.effect_entry]
    return Signature.objects.filter(record__in=done, place=PAYER.code).earliest("pk")


def _log_the_cash(dispute: Record) -> None:
    """Put the cash desk's payments in the player's cash log, even if they are named only afterwards."""
    case = case_of(dispute)
    for record in _paid_at_the_desk(case):
        signed = _first_paid(record)
        paid_at = record.happened_at if record.paper_number else signed.at
        cash_log.put_down_to(case.player, record, at=paid_at, by_name=f"{signed.staff or signed.voucher}")


class CaseType(RecordType):
    register = "Disputes"
    readers = FLOOR_READERS
    instead_of_void = None

    def dispute_of(self, record: Record) -> Record:
        return cast(Record, body_of(record, cast(Any, self.body)).dispute)

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        if viewer and not viewer.holds(FLOOR_READERS):
            return None
        return reverse("dispute", args=[self.dispute_of(record).pk])

    def on_effect(self, record: Record) -> None:
        update_standing(self.dispute_of(record))

    def on_void(self, record: Record) -> None:
        update_standing(self.dispute_of(record))


class DisputeType(CaseType):
    code, title = "dispute", "Dispute"
    body = Dispute
    takes_files = True
    blank_asks = ("What it is about", "Player", "Dealer", "Amount claimed", "Bet held", "Video reference")
    blank_passages = ("Player's account", "Other player's account", "Dealer's account")

    def dispute_of(self, record: Record) -> Record:
        return record

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        return super().case_page(record, viewer) if record.standing.effect_entry else None

    def on_effect(self, record: Record) -> None:
        super().on_effect(record)
        opening = body_of(record, Dispute)
        if opening.level == Level.PIT_BOSS and not record.author.holds(PIT_LEADERS):
            text = f"{record} is for the pit boss to decide. {record.summary}."
            notices.alert("dispute", text, to=ANSWERS_AT[Level.PIT_BOSS], record=record)

    def on_void(self, record: Record) -> None:
        case = case_of(record)
        if later := [*filter(None, [case.unpaid]), *case.decisions, *case.escalations]:
            raise Refused(f"{later[0].record} rests on {record}. Void that first, or decide the dispute.")
        super().on_void(record)


class NoteType(CaseType):
    code, title = "dispute_note", "Dispute note"
    body = DisputeNote
    housekeeping = True
    has_blank = False

    def touches(self, record: Record) -> Sequence[Shift]:
        note = body_of(record, DisputeNote)
        paid = _paid_at_the_desk(case_of(note.dispute)) if note.player_id else []
        return [each.shift for each in (record, *paid) if each.shift]

    def on_effect(self, record: Record) -> None:
        super().on_effect(record)
        _log_the_cash(self.dispute_of(record))

    def on_void(self, record: Record) -> None:
        super().on_void(record)
        _log_the_cash(self.dispute_of(record))


class DecisionType(CaseType):
    code, title = "dispute_decision", "Dispute decision"
    # The cashier reads only those that the cash desk pays: the others take the dispute's audience.
    readers = FLOOR_READERS | {Role.CASHIER}
    body = DisputeDecision
    amount_label = "Payment"
    slots = (DECIDER,)
    blank_asks = (
        *("Dispute, or its paper number", "Outcome", "Payment", "Paid at the table or the cash desk"),
        *("The held bet goes to", "Cashier who paid"),
    )
    blank_passages = ("Reason",)

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        if PAYER.code in record.place_codes.split():
            return (DESK_OR_MANAGER, WITNESS)
        return (MANAGER, WITNESS)

    def touches(self, record: Record) -> Sequence[Shift]:
        return list({*super().touches(record), adjustment_shift(record)}) if record.shift else []

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status != Status.VOID or not record.amount or other_version(record):
            return []
        case = case_of(self.dispute_of(record))
        if case.is_void or case.decision or case.unpaid:
            return []
        return [
            SubmissionLink("dispute-decision", "Reissue", {"dispute": case.record.pk, "replaces": record.pk})
        ]

    def on_effect(self, record: Record) -> None:
        super().on_effect(record)
        if record.amount:
            decision, currency = body_of(record, DisputeDecision), cast(Currency, record.currency)
            text = (
                f"{currency} {currency.show(record.amount)} was paid on {decision.dispute} ({record.table}) "
                f"{decision.get_paid_at_display().lower()}, decided by {record.author_name}."
            )
            for role in (Role.SURVEILLANCE, Role.PIT_BOSS):
                notices.alert("dispute_payment", text, to=only(role), record=record)
            _log_the_cash(decision.dispute)

    def on_void(self, record: Record) -> None:
        super().on_void(record)
        cash_log.review_payment(record)

    def on_abandon(self, record: Record) -> None:
        update_standing(self.dispute_of(record))


NAMING_LINKS[DecisionType.code] = lambda record: SubmissionLink(
    "dispute-note", NAME_THE_PLAYER, {"dispute": body_of(record, DisputeDecision).dispute_id}
)


class EscalationType(CaseType):
    code, title = "dispute_escalation", "Dispute escalation"
    body = DisputeEscalation
    housekeeping = True
    has_blank = False

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER,)

    def on_void(self, record: Record) -> None:
        case = case_of(self.dispute_of(record))
        rulings = [*filter(None, [case.unpaid]), *case.decisions]
        if later := [each.record for each in rulings if each.record_id > record.pk]:
            raise Refused(f"{later[0]} rests on {record}. Void that first.")
        super().on_void(record)
