"""What people submit about colours, and the colours' part of the pages that open and close a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q
from django.utils.text import get_text_list
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.models import Record
from casino.records.record_types import SubmissionLink, record_type_of
from casino.records.slots import DEALER
from casino.refusals import Invalid
from casino.rules.money import STACK
from casino.web.fields import AmountField, CurrencyField, PlayerField, ReasonField, RecordField, StaffField
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from casino.web.templatetags.figures import moment
from casino.web.unusual import TIMES_OVER, TIMES_UNDER, Figure
from tables.colours import queries
from tables.colours.models import Bank, ColourLimits, ColourSet, Marking
from tables.colours.operations import debts, markers, settings
from tables.colours.operations.debts import Way
from tables.colours.operations.settings import LIMITS
from tables.colours.palette import MOST_COLOURS, PARS, Colour, name_of
from tables.colours.serializers import (
    ColourField,
    ColourLimitsSerializer,
    ColourSetSerializer,
    CountField,
    DebtField,
)
from tables.floor.models import Game, Phase, Table
from tables.floor.queries.people import player_choices
from tables.floor.queries.periods import open_period, watch_live_period
from tables.floor.serializers import TableField
from tables.floor.submissions import staff_at
from tables.players.submissions import PlayerSubmission

_MARKING = "The mark-up or re-mark that was on the screen. If the marker has changed since, this is refused."
SHEET_FIELD = "colours"


# Markers


class _ColourInput(serializers.Serializer):
    table = TableField()
    colour = ColourField()


def _proved() -> serializers.BooleanField:
    return serializers.BooleanField(label="One stack was cut down to prove twenty", default=False)


def _dealer() -> StaffField:
    return StaffField(DEALER.roles, required=False, help_text="By default, whoever is posted at the table.")


def _short() -> CountField:
    return CountField(label="Pieces short", default=0, help_text="Missing once the whole colour is stacked.")


def _watch_colour(given: Given) -> list[Watched]:
    """Its marker and its pieces. Play on the other colours changes neither."""
    table, colour = given["table"], given["colour"]
    bank, row = queries.bank_now(table, colour), Bank.objects.filter(table=table, colour=colour)

    def now() -> str:
        state = f"marked at {table.currency.face(bank.marker.value)}" if bank.marker else "not marked"
        par = f"{bank.missing} below par" if bank.missing else "at par"
        return f"{name_of(colour)} is now {state} on {table}, and {par}."

    return [Watched("colour", (bank.marking_id if bank.in_play else None, bank.missing), now, row)]


class ColourSubmission(Submission):
    subject = ("table", "colour")
    on_paper = True
    acts_on = (watch_live_period, _watch_colour)
    outlasts_page = True

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        playing = Table.objects.filter(game=Game.ROULETTE, phase=Phase.OPEN)
        return [(table.name, table.name) for table in playing] if name == "table" else None

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return self.live_page(given) if given["table"].in_play else self.paper_page_options(staff, given)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        raise NotImplementedError

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table, colour = given["table"], given["colour"]
        queries.check_colour(table, colour)
        heading, marked_by = f"{self.title}: {colour} on {table}", given.get("marking")
        facts = [(marked_by.label, marked_by.summary)] if marked_by else []
        return PageOptions(heading=heading, facts=facts, currency=table.currency, from_paper=True)

    def after(self, answer: Record) -> str | None:
        """A marker from paper that is not on the display is taken down from its own page."""
        return answer.get_absolute_url() if record_type_of(answer).links(answer) else None

    def open_page(self, given: Mapping[str, Any]) -> tuple[PageOptions, Bank]:
        table, colour = given["table"], given["colour"]
        par = queries.check_colour(table, colour).par
        open_period(table)
        slot = queries.display_slots(table)[colour]
        page = PageOptions(
            heading=f"{self.title}: {colour} on {table}",
            facts=[("The table has", f"{slot.held} of {par}")],
            warnings=[each.text for each in slot.owing],
            currency=table.currency,
            initial=staff_at(table),
            choices={"player": player_choices(table)},
        )
        return page, queries.bank_now(table, colour)

    def marked_page(self, given: Mapping[str, Any]) -> tuple[PageOptions, Marking]:
        page, bank = self.open_page(given)
        marker = markers.require_marker(bank, seen=given.get("marking"))
        page.facts.insert(0, ("Marked at", given["table"].currency.face(marker.value)))
        if marker.player:
            page.facts.append(("Player", str(marker.player)))
            page.player = marker.player
        return page, marker


class MarkUpSubmission(ColourSubmission):
    """Put a marker on a free colour. Above the table's minimum, the pit boss is told."""

    code, path, title, button = "mark-up", "colour-mark-ups", "Mark up", "Mark up"
    operation = markers.mark_up

    class Input(_ColourInput):
        value = AmountField(label="Value of one piece")
        amount = AmountField(label="Amount bought", required=False, help_text="Card roulette needs it.")
        proved = _proved()
        dealer = _dealer()
        player = PlayerField(required=False)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        (page, bank), terms = self.open_page(given), queries.terms_at(given["table"])
        markers.check_free(bank)
        page.initial["value"] = terms.table.currency.plain(terms.usual)
        page.needed = {"amount"} if terms.is_card_roulette else set()
        return page


class ReMarkSubmission(ColourSubmission):
    """Change a marked colour's value or player. The pieces handed in are changed at the old value."""

    code, path, title, button = "re-mark", "colour-re-marks", "Re-mark", "Re-mark"
    operation = markers.re_mark
    carried = ("marking",)

    class Input(_ColourInput):
        value = AmountField(label="New value of one piece")
        pieces = CountField(label="Pieces handed in", required=False)
        short = _short()
        proved = _proved()
        dealer = _dealer()
        player = PlayerField(required=False, help_text="Only if the colour changes hands.")
        marking = RecordField(required=False, help_text=_MARKING)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        page, marker = self.marked_page(given)
        page.initial["value"] = given["table"].currency.plain(marker.value)
        return page


class CashInSubmission(ColourSubmission):
    """Pay for a player's pieces and take the marker down. Pieces short stay owed."""

    code, path, title, button = "cash-in", "colour-cash-ins", "Cash in", "Cash in"
    operation = markers.cash_in
    carried = ("marking",)

    class Input(_ColourInput):
        pieces = CountField(label="Pieces handed in")
        short = _short()
        proved = _proved()
        dealer = _dealer()
        marking = RecordField(required=False, help_text=_MARKING)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        page, marker = self.marked_page(given)
        page.omit = set() if queries.terms_at(given["table"]).needs_proof(marker.value) else {"proved"}
        return page


# What is owed


class TopUpSubmission(ColourSubmission):
    """Add spare pieces to a colour that is below par at an open table."""

    code, path, title, button = "top-up-colour", "colour-top-ups", "Top up", "Top up"
    operation = debts.top_up_colour

    class Input(_ColourInput):
        pieces = CountField(label="Spare pieces added", required=False, help_text="By default, up to par.")

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        page, bank = self.open_page(given)
        page.initial = {"pieces": bank.missing or None}
        return page


def _watch_debt(given: Given) -> list[Watched]:
    debt = given["debt"]
    return [of_row(debt, "outstanding", now=lambda: f"Pieces still owed: {debt.outstanding}.")]


class RedeemSubmission(Submission):
    """Pay for pieces of a colour that were short, at the table or the cash desk, or enter them as found."""

    code, path, title, button = "redeem-colour", "colour-returns", "Colour returned", "Record the return"
    operation = debts.redeem_colour
    subject = ("debt",)
    on_paper = True
    acts_on = (_watch_debt,)
    may_answer_receipt = True

    class Input(serializers.Serializer):
        debt = DebtField(label="Pieces owed", help_text="An `id` from `colours-owed/`.")
        pieces = CountField(label="Pieces returned")
        way = serializers.ChoiceField(Way.choices, label="How")
        reason = ReasonField(label="Where they were found", required=False)
        player = PlayerField(
            label="Paid at the cash desk to",
            required=False,
            help_text="For the cash log. By default, the player who had the colour.",
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(each.latest.pk, each.text) for each in queries.owing(Q())]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        debt = given["debt"]
        debts.check_still_owed(debt)
        table, currency = debt.table, debt.table.currency
        ways = [way for way in Way if staff.holds(debts.WHO_ENTERS[way])]
        if table.phase != Phase.OPEN and len(ways) > 1:
            ways = [way for way in ways if way != Way.TABLE]
        page = PageOptions(
            heading=f"Returned: {debt.colour} from {table}",
            facts=[
                ("Pieces owed", str(debt.outstanding)),
                ("Pay for each", f"{currency} {currency.show(debt.redeems_at)}"),
                ("For them all", f"{currency} {currency.show(debt.owed)}"),
                ("Short since", moment(debt.record.happened_at)),
            ],
            currency=currency,
            choices={"way": [(way.value, way.label) for way in ways]},
            initial={"pieces": debt.outstanding, "way": ways[0].value},
            omit={name for name, way in (("reason", Way.FOUND), ("player", Way.DESK)) if way not in ways},
        )
        if debt.player:
            page.initial["player"] = debt.player.pk
            page.facts.append(("Player", str(debt.player)))
            page.player = debt.player
        alike = queries.owing(Q(table=table, colour=debt.colour))
        if others := sorted({other.latest.redeems_at for other in alike} - {debt.redeems_at}):
            values = get_text_list([currency.face(value) for value in others], "and")
            page.warnings.append(f"Pieces of this colour are also owed at {values}. Check whose these are.")
        return page


class NamePayeeSubmission(PlayerSubmission):
    """Say who the cash desk paid on a colour return, in place of anyone named before."""

    code, path, title = "name-payee", "colour-return-payees", "Who was paid"
    operation = debts.name_payee
    subject = ("record",)
    acts_on = ()

    class Input(serializers.Serializer):
        record = RecordField(help_text="A colour return that was paid at the cash desk.")
        player = PlayerField()

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        raise Invalid("Open the colour return, or find its payment in the cash log.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        record = given["record"]
        facts = [
            ("Paid", f"{record.currency} {record.currency.show(record.amount)}" if record.amount else ""),
            ("Now put down to", str(debts.payment_on(record).player or "nobody")),
            (record.label, record.summary),
        ]
        return PageOptions(facts=facts)


# Settings


class ColoursSubmission(Submission):
    """Choose a closed roulette table's colours, and their par."""

    code, path, title, button = "table-colours", "colour-set-changes", "A table's colours", "Save"
    operation = settings.set_colours
    subject = ("table",)
    Output = ColourSetSerializer
    edits = ColourSet

    class Input(serializers.Serializer):
        table = TableField()
        colours = serializers.MultipleChoiceField(
            choices=Colour.choices, help_text=f"Up to {MOST_COLOURS}. With none, it plays cash chips only."
        )
        par = serializers.ChoiceField(PARS, label="Par of each colour")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in Table.objects.filter(game=Game.ROULETTE, active=True)]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        settings.check_may_change(given["table"])
        colour_set = queries.colour_set_of(given["table"])
        return PageOptions(initial={"colours": colour_set.colours, "par": colour_set.par})


class LimitsSubmission(Submission):
    """Set the value from which a stack is proved, and card roulette's amounts, in one currency."""

    code, path, title, button = "colour-limits", "colour-limit-changes", "Colour limits", "Save"
    operation = settings.set_colour_limits
    subject = ("currency",)
    Output = ColourLimitsSerializer
    edits = ColourLimits

    class Input(serializers.Serializer):
        currency = CurrencyField()
        prove_from = AmountField(label=LIMITS["prove_from"], required=False)
        card_minimum = AmountField(
            label=LIMITS["card_minimum"],
            required=False,
            help_text="Pieces that left the table are paid at this value.",
        )
        card_first_purchase = AmountField(label=LIMITS["card_first_purchase"], required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency, limits = given["currency"], queries.limits_of(given["currency"])
        return PageOptions(
            currency=currency, initial={name: currency.plain(getattr(limits, name)) for name in LIMITS}
        )


# On the opening and closing sheets


def add_to_opening_page(page: PageOptions, table: Table) -> PageOptions:
    """Full stacks are proposed as they were left. A colour with odd pieces waits for a figure."""
    slots = queries.display_slots(table).values()
    if not slots:
        page.omit.add(SHEET_FIELD)
    page.choices[SHEET_FIELD] = [(slot.colour, str(slot.par)) for slot in slots]
    page.initial[SHEET_FIELD] = {slot.colour: slot.held for slot in slots if slot.held % STACK == 0}
    page.warnings += [
        f"{slot.name} was left at {slot.held}. Top it up to {slot.par}, and enter the count."
        for slot in slots
        if slot.held < slot.par
    ]
    return page


def add_to_closing_page(page: PageOptions, table: Table) -> PageOptions:
    """The count is blind, so nothing is filled in."""
    colour_set = queries.colour_set_of(table)
    page.choices[SHEET_FIELD] = [(colour, str(colour_set.par)) for colour in colour_set.colours]
    if not colour_set.colours:
        page.omit.add(SHEET_FIELD)
    elif Bank.objects.filter(table=table, marking__isnull=False).exists():
        page.facts.append(("Colours", "Were in play: count them too"))
    return page


def near_par(figure: Figure) -> str:
    par = queries.colour_set_of(figure.table).par
    return " ".join(
        f"{pieces} of {name_of(colour).lower()} is far from its par of {par}."
        for colour, pieces in figure.value.items()
        if not par // TIMES_UNDER <= pieces <= par * TIMES_OVER
    )


def cash_in_offers(table: Table) -> list[SubmissionLink]:
    """One for each colour that keeps a table from closing, while it can be cashed in."""
    if table.phase != Phase.OPEN or table.lid_locked:
        return []
    return [
        SubmissionLink(
            CashInSubmission.code,
            f"Cash in {marker.colour}",
            {"table": table.name, "colour": marker.colour, "marking": marker.pk},
        )
        for marker in queries.markers_on(table)
    ]
