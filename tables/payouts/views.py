"""The payout check, and a table's rules with its sign."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import ngettext
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import Role
from casino.records.models import Record
from casino.refusals import Refused
from casino.rules import games, money
from casino.rules.cards import RANKS
from casino.rules.payout import cut
from casino.rules.roulette import Roulette
from casino.web.access import allow, staff_of
from casino.web.controls import Name, Names
from casino.web.forms import submission_key
from casino.web.params import WHOLE_NUMBER
from tables.floor.models import Table
from tables.payouts import exports, felt, queries, rounds, submissions
from tables.payouts.models import Terms
from tables.payouts.queries import RulesInForce
from tables.payouts.record_types import CHECK_USERS, CHECKER
from tables.payouts.rounds import Answer
from tables.payouts.serializers import PlayedRound, round_of
from tables.payouts.submissions import SaveRoundSubmission

MOST_EARLIER_RULES = 100
_TEMPLATES = {
    "roulette": "roulette",
    "blackjack": "blackjack",
    "pontoon": "blackjack",
    "caribbean-stud": "poker",
    "russian-poker": "poker",
}
_SUITS = (("s", "♠", "spades"), ("h", "♥", "hearts"), ("d", "♦", "diamonds"), ("c", "♣", "clubs"))


@dataclass(frozen=True)
class Purpose:
    """Why another procedure has opened the check."""

    label: str
    back: str
    dealer: Staff | None
    # Called with the saved round. Returns the URL to go on to.
    on_saved: Callable[[Record], str]
    # When the round was played, which decides the rules.
    at: datetime | None = None


@allow(CHECK_USERS)
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def check(request: HttpRequest, pk: int) -> HttpResponse:
    return respond(request, get_object_or_404(Table, pk=pk))


def respond(request: HttpRequest, table: Table, purpose: Purpose | None = None) -> HttpResponse:
    """The page's script posts back to the page's own URL, and is answered in JSON."""
    at = purpose.at if purpose else None
    if request.method != "POST":
        rules = queries.require_rules(table, at)
        page = _TEMPLATES[games.family_of(rules.game)]
        return render(request, f"payouts/{page}.html", _page_context(rules, staff_of(request), purpose))
    try:
        return JsonResponse(_reply(request, queries.require_rules(table, at), purpose))
    except Refused as refusal:
        return JsonResponse({"problem": refusal.message, "field": refusal.field}, status=refusal.status)


def _reply(request: HttpRequest, rules: RulesInForce, purpose: Purpose | None) -> dict[str, Any]:
    sent = request.POST
    if sent.get("do") == "read":
        return submissions.read_typed_bet(sent, rules)
    if sent.get("do") == "save":
        record = SaveRoundSubmission().submit_page(
            sent, rules, by=staff_of(request), at=purpose.at if purpose else None
        )
        onward = {"go": purpose.on_saved(record)} if purpose else {}
        return {"record": str(record), "url": record.get_absolute_url(), **onward}
    answer = rounds.check(rules, round_of(submissions.read_round(PlayedRound, sent, rules)))
    html = render_to_string("payouts/answer.html", _answer_context(answer))
    return {"html": html, "rules": rules.row.pk, "key": submission_key()}


def _page_context(rules: RulesInForce, viewer: Staff, purpose: Purpose | None) -> dict[str, Any]:
    table, staff, game = rules.row.table, list(active_staff()), rules.game
    checkers = sorted(filter(CHECKER.admits, staff), key=lambda p: (p != viewer, p.pk != table.inspector_id))
    chips = rounds.chips_of(rules)[::-1]
    return {
        "table": table,
        "rules": rules,
        "currency": rules.currency,
        "marks": money.NUMBER_FORMATS[rules.conditions.number_format],
        "chips": chips,
        "first_chip": next(
            (chip for chip in chips if chip.value >= rules.row.minimum), chips[0] if chips else None
        ),
        "felt": felt.drawing(game) if isinstance(game, Roulette) else None,
        "ranks": [(rank, "10" if rank == "T" else rank) for rank in RANKS],
        "suits": _SUITS,
        "takes": rounds.fields_of(game),
        "purpose": purpose,
        "paid_by": purpose.dealer.pk if purpose and purpose.dealer else table.dealer_id,
        "terms": Terms.choices,
        "stacks": {money.STACK * n: ngettext("%d stack", "%d stacks", n) % n for n in range(1, 11)},
        "may_save": CHECKER.admits(viewer),
        "dealers": [person for person in staff if Role.DEALER in person.roles],
        "names": Names([Name(p.number, p.name, p.number) for p in checkers], viewer.number),
    }


def _answer_context(answer: Answer) -> dict[str, Any]:
    currency, made_up, whole = answer.rules.currency, answer.chips, answer.whole
    chips = {chip.value: chip for chip in rounds.chips_of(answer.rules)}
    return {
        "answer": answer,
        "whole": whole,
        "currency": currency,
        "verdict": answer.verdict_text,
        "mistakes": answer.mistakes,
        "won": [
            (part, rounds.odds_in_words(part)) for part in whole.parts if part.amount > 0 or _is_cards(answer)
        ],
        "lost": [] if _is_cards(answer) else [part for part in whole.parts if part.amount <= 0],
        "taken": whole.net - whole.paid,
        "chips": [(chips[value], count) for value, count in made_up.pieces],
        "colour_cut": cut(made_up.colour_pieces),
    }


def _is_cards(answer: Answer) -> bool:
    return not isinstance(answer.rules.game, Roulette)


@allow(CHECK_USERS)
@require_safe
def rules_page(request: HttpRequest, pk: int) -> HttpResponse:
    table = get_object_or_404(Table, pk=pk)
    history = queries.RulesHistory(queries.dated_rules().filter(table=table))
    begun, upcoming = history.begun(table), history.upcoming(table)
    listed = [*begun, *upcoming][::-1][:MOST_EARLIER_RULES]
    context = exports.sign_context(_requested_rules(request, table)) | {
        "rows": [(start, row, queries.paid_in(row)) for start, row in listed],
        "present": begun[-1][1],
        "upcoming": [row for _, row in upcoming],
    }
    return render(request, "payouts/rules.html", context)


@allow(CHECK_USERS)
@require_safe
def sign(request: HttpRequest, pk: int) -> HttpResponse:
    printout = exports.sign_printout(_requested_rules(request, get_object_or_404(Table, pk=pk)))
    return printout.as_file_or_page()


def _requested_rules(request: HttpRequest, table: Table) -> RulesInForce:
    """The table's rules now, or the earlier or later ones that the URL names."""
    key = request.GET.get("rules", "")
    if not key:
        return queries.require_rules(table)
    pk = key if WHOLE_NUMBER.fullmatch(key) else 0
    return queries.require_in_force(get_object_or_404(queries.dated_rules(), table=table, pk=pk))
