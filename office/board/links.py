"""Links to entries, offered only to those who may use them and bringing them back afterwards."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from casino.house.roles import WORKERS, Roles
from casino.web.submissions import SUBMISSIONS
from office.board.steps import RECOUNT, Step


class Link(NamedTuple):
    label: str
    url: str


class Linker(NamedTuple):
    roles: Roles
    # The page to come back to.
    here: str

    def may(self, code: str) -> bool:
        return not self.roles.isdisjoint(SUBMISSIONS[code].roles)

    def entry(self, code: str, **subject: Any) -> str:
        """Empty for someone who may not use it."""
        return self.to(reverse("submission", args=[code]), **subject) if self.may(code) else ""

    def entries(self, labelled: Iterable[tuple[str, str]], **subject: Any) -> list[Link]:
        return [Link(label, self.entry(code, **subject)) for code, label in labelled if self.may(code)]

    def record(self, pk: int) -> str:
        return self.to(reverse("record", args=[pk]))

    def may_take(self, step: Step) -> bool:
        if step.record:
            return self.may("closing") if step.label == RECOUNT else not self.roles.isdisjoint(WORKERS)
        return bool(step.entry) and self.may(step.entry)

    def step(self, step: Step, **subject: Any) -> str:
        """Empty for someone who may not take it."""
        if not self.may_take(step):
            return ""
        return (
            self.record(step.record) if step.record else self.entry(step.entry, **subject | dict(step.chosen))
        )

    def steps(self, steps: Iterable[Step], **subject: Any) -> list[Link]:
        return [Link(step.label, self.step(step, **subject)) for step in steps if self.may_take(step)]

    def to(self, path: str, **params: Any) -> str:
        return f"{path}?{urlencode({**params, 'next': self.here}, safe='/,')}"
