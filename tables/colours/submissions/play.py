from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.records import players
from casino.records.models import Record
from casino.records.record_types import record_type_of
from casino.records.slots import DEALER
from casino.web.fields import AmountField, PlayerField, RecordField, StaffField
from casino.web.staleness import Given, Watched
from casino.web.submissions import PageOptions, Submission
from tables.colours import checks, display, operations
from tables.colours.fields import ColourField, CountField
from tables.colours.models import Bank, Marking
from tables.colours.palette import name_of
from tables.colours.terms import check_colour, terms_at
from tables.floor import queries as floor
from tables.floor.models import Game, Phase, Table
from tables.floor.serializers import TableField
from tables.floor.submissions import staff_at

_MARKING = "The mark-up or re-mark that was on the screen. If the marker has changed since, this is refused."


class _AtAColour(serializers.Serializer):
    table = TableField()
    colour = ColourField()


def _proved() -> serializers.BooleanField:
    return serializers.BooleanField(label="One stack was cut down to prove twenty", default=False)


def _dealer() -> StaffField:
    return StaffField(DEALER.roles, required=False, help_text="By default, whoever is posted at the table.")


def _short() -> CountField:
    return CountField(label="Pieces short", default=0, help_text="Missing once the whole colour is stacked.")


def _the_colour(given: Given) -> list[Watched]:
    """Its marker and its pieces. Play on the other colours changes neither."""
    table, colour = given["table"], given["colour"]
    banks = Bank.objects.filter(table=table, colour=colour)
    bank = banks.first() or Bank(table=table, colour=colour)

    def now() -> str:
        state = f"marked at {table.currency.face(bank.marker.value)}" if bank.marker else "not marked"
        par = f"{bank.missing} below par" if bank.missing else "at par"
        return f"{name_of(colour)} is now {state} on {table}, and {par}."

    return [Watched("colour", (bank.marking_id if bank.in_play else None, bank.missing), now, banks)]


class ColourSubmission(Submission):
    subject = ("table", "colour")
    on_paper = True
    acts_on = (floor.watch_live_period, _the_colour)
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
        check_colour(table, colour)
        heading, marked_by = f"{self.title}: {colour} on {table}", given.get("marking")
        facts = [(marked_by.label, marked_by.summary)] if marked_by else []
        return PageOptions(heading=heading, facts=facts, currency=table.currency, from_paper=True)

    def after(self, answer: Record) -> str | None:
        """A marker from paper that is not on the display is taken down from its own page."""
        return answer.get_absolute_url() if record_type_of(answer).links(answer) else None

    def at(self, given: Mapping[str, Any]) -> tuple[PageOptions, Bank]:
        table, colour = given["table"], given["colour"]
        par = check_colour(table, colour).par
        floor.open_period(table)
        slot = display.slots(table)[colour]
        page = PageOptions(
            heading=f"{self.title}: {colour} on {table}",
            facts=[("The table has", f"{slot.held} of {par}")],
            warnings=[each.text for each in slot.owing],
            currency=table.currency,
            initial=staff_at(table),
            choices={"player": floor.player_choices(table)},
        )
        return page, Bank.objects.filter(table=table, colour=colour).first() or Bank(
            table=table, colour=colour
        )

    def marked(self, given: Mapping[str, Any]) -> tuple[PageOptions, Marking]:
        page, bank = self.at(given)
        marker = checks.marked(bank, seen=given.get("marking"))
        page.facts.insert(0, ("Marked at", given["table"].currency.face(marker.value)))
        if marker.player:
            page.facts.append(("Player", str(marker.player)))
            page.warnings += filter(None, [players.warning(marker.player)])
        return page, marker


class MarkUpSubmission(ColourSubmission):
    """Put a marker on a free colour. Above the table's minimum, the pit boss is told."""

    code, path, title, button = "mark-up", "colour-mark-ups", "Mark up", "Mark up"
    operation = operations.mark_up

    class Input(_AtAColour):
        value = AmountField(label="Value of one piece")
        amount = AmountField(label="Amount bought", required=False, help_text="Card roulette needs it.")
        proved = _proved()
        dealer = _dealer()
        player = PlayerField(required=False)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        (page, bank), terms = self.at(given), terms_at(given["table"])
        checks.free(bank)
        page.initial["value"] = terms.table.currency.plain(terms.usual)
        page.needed = {"amount"} if terms.is_card_roulette else set()
        return page


class ReMarkSubmission(ColourSubmission):
    """Change a marked colour's value or player. The pieces handed in are changed at the old value."""

    code, path, title, button = "re-mark", "colour-re-marks", "Re-mark", "Re-mark"
    operation = operations.re_mark
    carried = ("marking",)

    class Input(_AtAColour):
        value = AmountField(label="New value of one piece")
        pieces = CountField(label="Pieces handed in", required=False)
        short = _short()
        proved = _proved()
        dealer = _dealer()
        player = PlayerField(required=False, help_text="Only if the colour changes hands.")
        marking = RecordField(required=False, help_text=_MARKING)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        page, marker = self.marked(given)
        page.initial["value"] = given["table"].currency.plain(marker.value)
        return page


class CashInSubmission(ColourSubmission):
    """Pay for a player's pieces and take the marker down. Pieces short stay owed."""

    code, path, title, button = "cash-in", "colour-cash-ins", "Cash in", "Cash in"
    operation = operations.cash_in
    carried = ("marking",)

    class Input(_AtAColour):
        pieces = CountField(label="Pieces handed in")
        short = _short()
        proved = _proved()
        dealer = _dealer()
        marking = RecordField(required=False, help_text=_MARKING)

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        page, marker = self.marked(given)
        page.omit = set() if terms_at(given["table"]).needs_proof(marker.value) else {"proved"}
        return page


class TopUpSubmission(ColourSubmission):
    """Add spare pieces to a colour that is below par at an open table."""

    code, path, title, button = "top-up-colour", "colour-top-ups", "Top up", "Top up"
    operation = operations.top_up_colour

    class Input(_AtAColour):
        pieces = CountField(label="Spare pieces added", required=False, help_text="By default, up to par.")

    def live_page(self, given: Mapping[str, Any]) -> PageOptions:
        page, bank = self.at(given)
        page.initial = {"pieces": bank.missing or None}
        return page
