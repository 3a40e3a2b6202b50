"""What is entered in the card control book, and at a card table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import ngettext
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.models import Record, Standing
from casino.records.record_types import SubmissionLink
from casino.web.fields import NumberField, ReasonField, RowField, TextsField
from casino.web.staleness import Given, Watched, of_row, of_rows
from casino.web.submissions import PageOptions, Proposal, Submission
from casino.web.unusual import at_most
from surveillance.cards import operations, queries
from surveillance.cards.models import (
    IN_USE,
    MAX_PACKS,
    MAX_POUCHES,
    MAX_SPARE_PACKS,
    Occasion,
    Place,
    Pouch,
    Spares,
)
from surveillance.cards.record_types import CardCheckType
from surveillance.seals.numbers import MAX_LENGTH
from tables.floor.serializers import PitField, TableField

SIGN = "Go on to sign"


class PouchField(RowField):
    model, column = Pouch, "number"

    def offered(self) -> QuerySet[Pouch]:
        return Pouch.objects.filter(place__in=IN_USE).order_by("number")

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data.strip().upper() if isinstance(data, str) else data)


def _pouches_field(**options: Any) -> TextsField:
    return TextsField(**{"label": "Pouch numbers", "max_length": MAX_POUCHES, **options})


def _packs_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        label="Packs in each new pouch", min_value=1, max_value=MAX_PACKS, required=False
    )


def _spare_packs_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_SPARE_PACKS, default=0)


def _cards_field(label: str) -> TextsField:
    return TextsField(
        label=label,
        child=serializers.CharField(max_length=500, allow_blank=True),
        required=False,
        max_length=operations.MAX_CARDS,
        help_text="If any, like: QH, 10S, joker",
    )


def _pouch_choices(pouches: Iterable[Pouch]) -> list[tuple[str, str]]:
    return [(pouch.number, f"{pouch}, {pouch.whereabouts}") for pouch in pouches]


def _listed(pouches: Sequence[object], most: int = 12) -> str:
    more = f" and {len(pouches) - most} more" if len(pouches) > most else ""
    return ", ".join(map(str, pouches[:most])) + more or "none"


def _pouch_state(given: Given) -> list[Watched]:
    row = given["pouch"]
    columns = ("place", "pit_id", "table_id", "opened_by_id")
    return [of_row(row, *columns, now=lambda: f"Pouch {row} is now {row.whereabouts}.")]


def _table_pouch_state(given: Given) -> list[Watched]:
    table = given["table"]
    there = queries.pouch_at(table)
    rows: QuerySet[Any]
    if there is None:
        # A pouch that has left names no table any more, so the table's last card check shows who moved it.
        checks = Record.objects.filter(table=table, form=CardCheckType.code)
        value, rows, now = None, Standing.objects.filter(record__in=checks), f"{table} now has no pouch."
    else:
        value, rows = (there.pk, there.opened_by_id), Pouch.objects.filter(pk=there.pk)
        now = f"{table} now has pouch {there}, {'still sealed' if there.seal else 'opened and checked'}."
    return [Watched("pouch", value, lambda: now, rows)]


def _spare_packs_state(given: Given) -> list[Watched]:
    pit = given["pit"]

    def now() -> str:
        return f"Spare packs in {pit}: now {queries.spare_packs(pit)}."

    return [of_rows("spare packs", Spares.objects.filter(pit=pit), "packs", now=now)]


class PouchStockSubmission(Submission):
    """Take new, sealed pouches into the store."""

    code, path, title, button = "pouch-stock", "pouch-stockings", "New pouches into the store", SIGN
    operation = operations.stock_pouches
    on_paper = True
    acts_on = ()

    class Input(serializers.Serializer):
        pouches = _pouches_field()
        packs = _packs_field()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("In the store", _listed(list(queries.at_rest(Place.STORE))))],
            initial={"packs": queries.usual_packs()},
            boxes={"pouches": 12},
        )


class PouchIssueSubmission(Submission):
    """Send pouches and spare packs out to a pit. A number that is new to the book is registered."""

    code, path, title, button = "pouch-issue", "pouch-issues", "Issue pouches", SIGN
    operation = operations.issue_pouches
    subject = ("pit",)
    on_paper = True
    acts_on = (_spare_packs_state,)
    usual = {"spare_packs": at_most(100)}

    class Input(serializers.Serializer):
        pit = PitField()
        pouches = _pouches_field(required=False, help_text="From the store, or new to the book.")
        spare_packs = _spare_packs_field()
        packs = _packs_field()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pit = given["pit"]
        packs, tables = queries.usual_packs(pit), queries.card_tables().filter(pit=pit).count()
        store = list(queries.at_rest(Place.STORE))
        # A pouch for each table, and one over so that the last draw is still a draw.
        wanted = min(tables + 1, MAX_POUCHES)
        numbers = [pouch.number for pouch in store if pouch.packs == packs][:wanted]
        return PageOptions(
            facts=[
                ("In the store", _listed(store)),
                (f"In {pit}", _listed(list(queries.at_rest(Place.PIT).filter(pit=pit)))),
                (f"Spare packs in {pit}", str(queries.spare_packs(pit))),
            ],
            initial={"packs": packs},
            folded={"packs"},
            boxes={"pouches": max(wanted, 4)},
            proposals=[Proposal(_listed(numbers), {"pouches": numbers}, "From the store")] if numbers else [],
        )


class PouchReturnSubmission(Submission):
    """Bring sealed pouches and spare packs back from a pit to the store."""

    code, path, title, button = "pouch-return", "pouch-returns", "Return pouches", SIGN
    operation = operations.return_pouches
    subject = ("pit",)
    on_paper = True
    acts_on = (_spare_packs_state,)
    usual = {"spare_packs": at_most(100)}

    class Input(serializers.Serializer):
        pit = PitField()
        pouches = _pouches_field(label="Pouches", required=False)
        spare_packs = _spare_packs_field()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pit, spares = given["pit"], queries.spare_packs(given["pit"])
        out = [p for p in queries.at_rest(Place.PIT, Place.TABLE) if operations.is_returnable(p, pit)]
        numbers = [pouch.number for pouch in out if pouch.place == Place.PIT][:MAX_POUCHES]
        everything = Proposal(
            f"All that is in {pit}",
            {"pouches": numbers, "spare_packs": spares},
            f"Pouches: {_listed(numbers)}. Spare packs: {spares}",
        )
        return PageOptions(
            facts=[] if out else [(f"Sealed pouches in {pit}", "none")],
            choices={"pouches": _pouch_choices(out)},
            omit={name for name, there in (("pouches", out), ("spare_packs", spares)) if not there},
            proposals=[everything] if numbers or spares else [],
        )


class PouchCancelSubmission(Submission):
    """End pouches for good. A pouch that is held needs a reason."""

    code, path, title, button = "pouch-cancel", "pouch-cancellations", "Cancel pouches", SIGN
    operation = operations.cancel_pouches
    on_paper = True
    acts_on = ()

    class Input(serializers.Serializer):
        pouches = _pouches_field(label="Pouches")
        reason = ReasonField(required=False, help_text="Needed for a pouch that is held.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            choices={"pouches": _pouch_choices(queries.at_rest(Place.STORE, Place.PIT, Place.HELD))}
        )


class PouchHoldSubmission(Submission):
    """Hold a pouch for investigation, wherever it is."""

    code, path, title, button = "pouch-hold", "pouch-holds", "Hold a pouch", SIGN
    operation = operations.hold_pouch
    subject = ("pouch",)
    on_paper = True
    acts_on = (_pouch_state,)
    private = True

    class Input(serializers.Serializer):
        pouch = PouchField()
        reason = ReasonField()
        seal = NumberField(
            label="Sealed under", max_length=MAX_LENGTH, required=False, help_text="If it was open."
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _pouch_choices(queries.at_rest(Place.STORE, Place.PIT, Place.TABLE))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pouch = given["pouch"]
        return PageOptions(facts=[("It is", pouch.whereabouts)], folded={"seal"} if pouch.seal else set())


class PouchReleaseSubmission(Submission):
    """End a hold, and put the pouch back in the store."""

    code, path, title, button = "pouch-release", "pouch-releases", "Release a held pouch", SIGN
    operation = operations.release_pouch
    subject = ("pouch",)
    on_paper = True
    acts_on = (_pouch_state,)
    private = True

    class Input(serializers.Serializer):
        pouch = PouchField()
        reason = ReasonField(help_text="What was found, and what was put right.")
        seal = NumberField(
            label="Re-sealed under", max_length=MAX_LENGTH, required=False, help_text="If it was opened."
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _pouch_choices(queries.at_rest(Place.HELD))


class TableCardsSubmission(Submission):
    subject = ("table",)
    on_paper = True
    acts_on = (_table_pouch_state,)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in queries.card_tables()]


class PouchDrawSubmission(TableCardsSubmission):
    """Draw a table's pouch at random from those in its pit. The draw stands."""

    code, path, title, button = "pouch-draw", "pouch-draws", "Draw a pouch", "Draw"
    operation = operations.draw_pouch
    round_title = "Draw the pouches"

    class Input(serializers.Serializer):
        table = TableField()
        pouch = PouchField(
            label="Pouch on the paper", required=False, help_text="Only for a draw from paper."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pouches = operations.pouches_to_draw(given["table"])
        return PageOptions(
            facts=[("Drawn at random from", _listed(pouches))],
            choices={"pouch": _pouch_choices(pouches)},
            on_paper={"pouch"},
        )

    def alternatives(self, given: Mapping[str, Any]) -> Sequence[SubmissionLink]:
        table = given["table"]
        if queries.pouch_at(table):
            return [SubmissionLink(CardCheckSubmission.code, "Check cards", {"table": table.name})]
        issue = SubmissionLink("pouch-issue", f"Issue pouches to {table.pit}", {"pit": table.pit.name})
        return [issue] if table.packs else []

    def after(self, answer: Record) -> str | None:
        return reverse("submission", args=[CardCheckSubmission.code], query={"table": str(answer.table)})


class CardCheckSubmission(TableCardsSubmission):
    """Check a table's cards. Left out, `occasion` follows from where the table and its pouch stand.

    `seal` is needed when the pouch leaves the table: at a change, at the close, or when it is not sound.
    """

    code, path, title, button = "card-check", "card-checks", "Card control form", SIGN
    operation = operations.check_cards
    round_title = "Card control forms"
    private = True

    class Input(serializers.Serializer):
        table = TableField()
        occasion = serializers.ChoiceField(Occasion.choices, allow_blank=True, default="")
        seal = NumberField(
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
                ("Pouch", f"{pouch}, {pouch.packs} {ngettext('pack', 'packs', pouch.packs)}"),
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
        if table.packs and not queries.pouch_at(table):
            return [SubmissionLink(PouchDrawSubmission.code, "Draw pouch", {"table": table.name})]
        return []
