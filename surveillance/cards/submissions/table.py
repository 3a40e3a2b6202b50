"""The entries that are made at a card table."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.models import Record
from casino.records.record_types import SubmissionLink
from casino.web.fields import ReasonField, TextsField
from casino.web.submissions import PageOptions, Submission
from surveillance.cards import naming, operations, queries, states
from surveillance.cards.fields import PouchField, listed, pouch_choices
from surveillance.cards.models import Occasion
from surveillance.numbers import MAX_LENGTH
from tables.floor.fields import TableField
from tables.floor.models import Table


class TableCardsSubmission(Submission):
    subject = ("table",)
    on_paper = True
    acts_on = (states.pouch_at_table,)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in Table.objects.filter(active=True, packs__gt=0)]


class PouchDrawSubmission(TableCardsSubmission):
    """Draw a table's pouch at random from those in its pit. The draw stands."""

    code, path, title, button = "pouch-draw", "pouch-draws", "Draw a pouch", "Draw"
    operation = operations.draw_pouch

    class Input(serializers.Serializer):
        table = TableField()
        pouch = PouchField(
            label="Pouch on the paper", required=False, help_text="Only for a draw from paper."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pouches = operations.pouches_to_draw(given["table"])
        return PageOptions(
            facts=[("Drawn at random from", listed(pouches))],
            choices={"pouch": pouch_choices(pouches)},
            folded={"pouch"},
        )

    def alternatives(self, given: Mapping[str, Any]) -> Sequence[SubmissionLink]:
        table = given["table"]
        if queries.pouch_at(table):
            return [SubmissionLink(CardCheckSubmission.code, "Check cards", {"table": table.name})]
        issue = SubmissionLink("pouch-issue", f"Issue pouches to {table.pit}", {"pit": table.pit.name})
        return [issue] if table.packs else []

    def after(self, answer: Record) -> str | None:
        return reverse("submission", args=[CardCheckSubmission.code], query={"table": str(answer.table)})


def _cards_field(label: str) -> TextsField:
    return TextsField(
        label=label,
        child=serializers.CharField(max_length=500, allow_blank=True),
        required=False,
        max_length=naming.MAX_CARDS,
        help_text="If any, like: QH, 10S, joker",
    )


class CardCheckSubmission(TableCardsSubmission):
    """Check a table's cards. Left out, `occasion` follows from where the table and its pouch stand.

    `seal` is needed when the pouch leaves the table: at a change, at the close, or when it is not sound.
    """

    code, path, title, button = "card-check", "card-checks", "Card control form", "Go on to sign"
    operation = operations.check_cards
    private = True

    class Input(serializers.Serializer):
        table = TableField()
        occasion = serializers.ChoiceField(Occasion.choices, allow_blank=True, default="")
        seal = serializers.CharField(
            label="Re-sealed under",
            max_length=MAX_LENGTH,
            allow_blank=True,
            default="",
            help_text="The new seal's number, when the pouch leaves the table.",
        )
        seal_faulty = serializers.BooleanField(
            label="Its seal is broken, or has another number", default=False
        )
        damaged = _cards_field("Damaged cards")
        missing = _cards_field("Missing cards")
        extra = _cards_field("Extra cards")
        remarks = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        pouch = operations.pouch_to_check(table)
        occasions = queries.occasions(table, pouch)
        return PageOptions(
            facts=[
                ("Pouch", f"{pouch}, {pouch.packs} packs"),
                *([("Its seal should read", pouch.seal)] if pouch.seal else []),
                (f"Spare packs in {table.pit}", str(queries.spare_packs(table.pit))),
            ],
            initial={"occasion": occasions[0]},
            choices={"occasion": [(occasion.value, occasion.label) for occasion in occasions]},
            omit=set() if pouch.seal else {"seal_faulty"},
            folded={"remarks", "seal"} if pouch.seal else {"remarks"},
        )

    def alternatives(self, given: Mapping[str, Any]) -> Sequence[SubmissionLink]:
        table = given["table"]
        lacks_one = table.packs and not queries.pouch_at(table)
        return (
            [SubmissionLink(PouchDrawSubmission.code, "Draw pouch", {"table": table.name})]
            if lacks_one
            else []
        )
