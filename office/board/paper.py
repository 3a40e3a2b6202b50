"""The way in for forms that were kept on paper during an outage."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from casino.house.roles import WORKERS
from casino.refusals import Invalid
from casino.web import redirects
from casino.web.access import allow, staff_of
from casino.web.submissions import SUBMISSIONS
from office.board import actions, queries
from office.board.links import Link, Linker
from office.board.steps import Step
from tables.floor.models import Game, Table

# The time on the paper places these, however their table stands now.
MONEY = (Step("Fill", "fill"), Step("Credit", "credit"), Step("Drop", "click"))
_TIMED = (
    Step("Shift count", "shift-count"),
    Step("Box change", "box-change"),
    Step("Closing exchange", "exchange"),
    Step("Chips out", "rating"),
    Step("Dispute", "dispute"),
    Step("Incident", "incident"),
)
_COLOURS = (
    Step("Mark up a colour", "mark-up"),
    Step("Re-mark a colour", "re-mark"),
    Step("Cash in a colour", "cash-in"),
)


def shortcuts(linker: Linker, table: str = "", *, with_money: bool = True) -> list[Link]:
    """For a table's, a day's or a register's page: the usual papers, and the way to the rest."""
    if linker.roles.isdisjoint(WORKERS):
        return []
    at = {"table": table} if table else {}
    usual = [Link(f"{link.label} from paper", link.url) for link in _links(linker, MONEY, **at) if with_money]
    rest = "Other paper forms" if usual else "Enter a paper form"
    return [*usual, Link(rest, linker.to(reverse("from-paper"), **at))]


@allow(WORKERS)
def from_paper(request: HttpRequest) -> HttpResponse:
    staff, name = staff_of(request), request.GET.get("table", "")
    linker = Linker(staff.roles, request.get_full_path())
    tables = list(Table.objects.filter(active=True)) if staff.holds(queries.BOARD_READERS) else []
    table = next((each for each in tables if each.name == name), None)
    if name and tables and table is None:
        raise Invalid(f"There is no table “{name[:40]}” in use. Open the board to see those that are.")
    context: dict[str, Any] = {"tables": tables, "table": table, "back": redirects.back_url(request)}
    if table:
        tile = queries.board(staff, pk=table.pk).tiles[0]
        timed = [
            *MONEY,
            *_TIMED,
            *(_COLOURS if table.game == Game.ROULETTE else ()),
            *actions.faults_at(table),
        ]
        codes = {step.entry for step in timed}
        own = [step for step in actions.forms_at(tile, table) if step.entry not in codes]
        in_turn, context["reasons"] = actions.sift(filter(linker.may_take, own), table)
        groups = {"Placed by the paper’s time": timed, f"As {table} stands now": in_turn}
    else:
        every = [Step(entry.title, code) for code, entry in SUBMISSIONS.items()]
        others = sorted(step for step in every if all(step.entry != each.entry for each in MONEY))
        groups = {
            "Money at a table": list(MONEY),
            "Other forms of a table": [step for step in others if "table" in SUBMISSIONS[step.entry].subject],
            "Pit, cards and cash desk": [
                step for step in others if "table" not in SUBMISSIONS[step.entry].subject
            ],
        }
    at = {"table": table.name} if table else {}
    context["groups"] = [(heading, _links(linker, steps, **at)) for heading, steps in groups.items()]
    return render(request, "board/paper.html", context)


def _links(linker: Linker, steps: Sequence[Step], **subject: str) -> list[Link]:
    return linker.steps((step for step in steps if SUBMISSIONS[step.entry].on_paper), **subject, paper="1")
