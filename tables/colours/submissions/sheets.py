"""The colours' part of the pages that open and close a table."""

from casino.records.record_types import SubmissionLink
from casino.rules.money import STACK
from casino.web.submissions import PageOptions
from casino.web.unusual import TIMES_OVER, TIMES_UNDER, Figure
from tables.colours import display, queries
from tables.colours.models import Bank
from tables.colours.palette import name_of
from tables.colours.submissions.play import CashInSubmission
from tables.colours.terms import set_of
from tables.floor.models import Phase, Table

FIELD = "colours"


def at_opening(page: PageOptions, table: Table) -> PageOptions:
    """Full stacks are proposed as they were left. A colour with odd pieces waits for a figure."""
    slots = display.slots(table).values()
    if not slots:
        page.omit.add(FIELD)
    page.choices[FIELD] = [(slot.colour, str(slot.par)) for slot in slots]
    page.initial[FIELD] = {slot.colour: slot.held for slot in slots if slot.held % STACK == 0}
    page.warnings += [
        f"{slot.name} was left at {slot.held}. Top it up to {slot.par}, and enter the count."
        for slot in slots
        if slot.held < slot.par
    ]
    return page


def at_close(page: PageOptions, table: Table) -> PageOptions:
    """Blind, so nothing is filled in."""
    colour_set = set_of(table)
    page.choices[FIELD] = [(colour, str(colour_set.par)) for colour in colour_set.colours]
    if not colour_set.colours:
        page.omit.add(FIELD)
    elif Bank.objects.filter(table=table, marking__isnull=False).exists():
        page.facts.append(("Colours", "Were in play: count them too"))
    return page


def near_par(figure: Figure) -> str:
    par = set_of(figure.table).par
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
        for marker in queries.marked_at(table)
    ]
