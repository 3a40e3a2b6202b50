"""What the entries that add to a case share."""

from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.records import players
from casino.records.entries import Entry, Page
from casino.records.models import Status
from casino.records.pages.controls import Choice, Typed
from casino.records.registry import home_of
from tables.disputes import queries
from tables.disputes.cases import Case


class Buttons(Choice):
    """However many there are: a list takes two taps and hides the others."""

    def __init__(self, name: str, field: serializers.Field, page: Page, typed: Typed) -> None:
        super().__init__(name, field, page, typed)
        self.template, self.whole = "segments", True


class ButtonsField(serializers.ChoiceField):
    control = Buttons


class CaseEntry(Entry):
    subject = ("dispute",)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        return [(each.record.pk, f"{each.record}: {each.record.summary}") for each in queries.open_disputes()]

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        case = queries.standing_case(given["dispute"])
        page = Page(currency=case.currency, facts=[(str(case), case.record.summary)])
        if case.player:
            page.warnings += filter(None, [players.warning(case.player)])
        self.fill_in(page, case, staff)
        return page

    def fill_in(self, page: Page, case: Case, staff: Staff) -> None:
        pass

    def after(self, answer: Any) -> str | None:
        return None if answer.status == Status.PENDING else home_of(answer)
