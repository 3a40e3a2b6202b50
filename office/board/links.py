"""Links to entries, offered only to those who may use them and bringing them back afterwards."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from casino.house.roles import Roles
from casino.records.entries import entries
from office.board.steps import Step


class Link(NamedTuple):
    label: str
    url: str


class Linker(NamedTuple):
    roles: Roles
    # The page to come back to.
    here: str

    def may(self, code: str) -> bool:
        return not self.roles.isdisjoint(entries()[code].roles)

    def entry(self, code: str, **subject: Any) -> str:
        """Empty for someone who may not use it."""
        return self.to(reverse("entry", args=[code]), **subject) if self.may(code) else ""

    def entries(self, labelled: Iterable[tuple[str, str]], **subject: Any) -> list[Link]:
        return [Link(label, self.entry(code, **subject)) for code, label in labelled if self.may(code)]

    def record(self, pk: int) -> str:
        return self.to(reverse("record", args=[pk]))

    def step(self, step: Step, table: str) -> str:
        if step.record:
            return self.record(step.record)
        return self.entry(step.entry, table=table, **dict(step.chosen)) if step.entry else ""

    def to(self, path: str, **params: Any) -> str:
        return f"{path}?{urlencode({**params, 'next': self.here}, safe='/,')}"
