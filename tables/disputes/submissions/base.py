"""What the entries that add to a case share."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q
from rest_framework import serializers

from casino.house.models import Staff
from casino.records import players
from casino.records.models import Standing, Status
from casino.records.record_types import home_of
from casino.refusals import Refused
from casino.web.controls import Choice, Typed
from casino.web.staleness import Given, Watched
from casino.web.submissions import PageOptions, Submission
from tables.disputes import queries
from tables.disputes.cases import Case
from tables.disputes.models import DisputeDecision, DisputeEscalation, DisputeNote


class Buttons(Choice):
    """However many there are: a list takes two taps and hides the others."""

    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        super().__init__(name, field, page, typed)
        self.template, self.whole = "segments", True


class ButtonsField(serializers.ChoiceField):
    control = Buttons


def _the_case(given: Given) -> list[Watched]:
    """What a decision rests on. Another account or a video reference changes none of it."""
    try:
        case = queries.standing_case(given["dispute"])
    except Refused:
        return []
    steps = Q()
    for model in (DisputeNote, DisputeDecision, DisputeEscalation):
        steps |= Q(record__in=model.objects.filter(dispute=case.record).values("record"))

    def now() -> str:
        amounts = {"claimed": case.claimed, "held": case.held, "paid": case.paid or None}
        figures = [f"{case.currency.show(a)} {label}" for label, a in amounts.items() if a is not None]
        decided = case.unpaid or case.decision
        state = (
            f"decided ({decided.get_outcome_display().lower()})"
            if decided
            else f"with the {case.rests_with.label.lower()}"
        )
        return f"{', '.join([f'{case} is now {state}', *figures])}."

    value = (case.level, case.decision, case.unpaid, case.asked_at, case.check)
    particulars = (case.claimed, case.held, case.paid, case.player, case.dealer)
    return [Watched("case", (value, particulars), now, Standing.objects.filter(steps))]


class CaseSubmission(Submission):
    subject = ("dispute",)
    acts_on = (_the_case,)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        return [(each.record.pk, f"{each.record}: {each.record.summary}") for each in queries.open_disputes()]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        case = queries.standing_case(given["dispute"])
        page = PageOptions(currency=case.currency, facts=[(str(case), case.record.summary)])
        if case.player:
            page.warnings += filter(None, [players.warning(case.player)])
        self.fill_in(page, case, staff)
        return page

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        pass

    def after(self, answer: Any) -> str | None:
        return None if answer.status == Status.PENDING else home_of(answer)
