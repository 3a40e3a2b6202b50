"""Links to submissions' pages. Each is offered only to those who may use it, and leads back afterwards."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from casino.house.roles import WORKERS, Roles
from casino.records.queries import Round
from casino.web.links import Link
from casino.web.submissions import SUBMISSIONS
from office.board.steps import MONEY_STEPS, Step


class Linker(NamedTuple):
    roles: Roles
    # The page to come back to.
    here: str

    def may(self, code: str) -> bool:
        return not self.roles.isdisjoint(SUBMISSIONS[code].roles)

    def submission(self, code: str, **subject: Any) -> str:
        """Empty for someone who may not use it."""
        return self.to(_path("submission", code), **subject) if self.may(code) else ""

    def round(self, code: str, **subjects: Any) -> str:
        return self.to(_path("round", code), **subjects) if self.may(code) else ""

    def submissions(self, labelled: Iterable[tuple[str, str]], **subject: Any) -> list[Link]:
        return [Link(label, self.submission(code, **subject)) for code, label in labelled if self.may(code)]

    def record(self, pk: int) -> str:
        return self.to(reverse("record", args=[pk]))

    def records(self, keys: Iterable[int], **params: str) -> str:
        return self.to(_path("sign"), records=",".join(map(str, keys)), **params)

    def signing(self, found: Round) -> str:
        return self.records((record.pk for record in found.records), place=found.slot.code)

    def may_take(self, step: Step) -> bool:
        if step.record:
            return self.may("closing") if step.is_recount else not self.roles.isdisjoint(WORKERS)
        return bool(step.submission) and self.may(step.submission)

    def step(self, step: Step, **subject: Any) -> str:
        """Empty for someone who may not take it."""
        if not self.may_take(step):
            return ""
        if step.record:
            return self.records(step.records) if step.others else self.record(step.record)
        return self.submission(step.submission, **subject | dict(step.chosen))

    def steps(self, steps: Iterable[Step], **subject: Any) -> list[Link]:
        return [Link(step.label, self.step(step, **subject)) for step in steps if self.may_take(step)]

    def to(self, path: str, **params: Any) -> str:
        texts = ((name, value if isinstance(value, tuple) else str(value)) for name, value in params.items())
        return _url(path, *texts, ("next", self.here))


@lru_cache(maxsize=4096)
def _url(path: str, *params: tuple[str, str | tuple[Any, ...]]) -> str:
    return f"{path}?{urlencode(params, doseq=True, safe='/,')}"


@cache
def _path(name: str, *args: str) -> str:
    return reverse(name, args=args)


def paper_shortcuts(linker: Linker, table: str = "", *, with_money: bool = True) -> list[Link]:
    """For a table's, a day's or a register's page: the usual paper forms, and a link to the rest."""
    if linker.roles.isdisjoint(WORKERS):
        return []
    at = {"table": table} if table else {}
    usual = [
        Link(f"{link.label} from paper", link.url)
        for link in paper_links(linker, MONEY_STEPS, **at)
        if with_money
    ]
    rest = "Other paper forms" if usual else "Enter a paper form"
    return [*usual, Link(rest, linker.to(reverse("from-paper"), **at))]


def paper_links(linker: Linker, steps: Sequence[Step], **subject: str) -> list[Link]:
    return linker.steps(
        (step for step in steps if SUBMISSIONS[step.submission].on_paper), **subject, paper="1"
    )
