"""Colours against par, as lines of the opening and closing sheets. Each runs inside a sheet's operation."""

from collections.abc import Mapping, Sequence

from django.utils.text import get_text_list

from casino.house import rows
from casino.records import journal, notices
from casino.records.models import Record
from casino.refusals import Invalid
from casino.rules import money
from tables.colours import queries
from tables.colours.models import Bank, ColourCount
from tables.colours.operations import banks
from tables.colours.palette import name_of
from tables.floor.models import Table

Counted = Mapping[str, int]


def lines_for(table: Table, counted: Counted | None) -> list[ColourCount]:
    """No figures means that they were not counted. Otherwise each colour needs one: blank is not zero."""
    if not counted:
        return []
    for colour in counted:
        colour_set = queries.check_colour(table, colour, field="colours")
    if blank := [colour for colour in colour_set.colours if colour not in counted]:
        named = get_text_list([f"the {colour}" for colour in blank], "and")
        raise Invalid(f"Give a figure for {named}. If none, enter 0.", field="colours")
    for colour, pieces in counted.items():
        if not 0 <= pieces <= 2 * colour_set.par:
            raise Invalid(f"Count the {colour} again: par is {colour_set.par}.", field="colours")
    return [ColourCount(colour=c, par=colour_set.par, pieces=counted[c]) for c in colour_set.colours]


def opening_lines(table: Table, counted: Counted | None, *, reason: str) -> list[ColourCount]:
    """A table opens at par or, with a reason, on fewer full stacks."""
    lines = lines_for(table, counted)
    for line in lines:
        name = name_of(line.colour)
        if line.pieces > line.par:
            raise Invalid(f"{name} is over its par of {line.par}. Take the spares off.", field="colours")
        if odd := line.pieces % money.STACK:
            raise Invalid(
                f"{name} has {line.pieces}. Top it up to {line.par}, or take off the odd {odd} "
                "so that only full stacks stay.",
                field="colours",
            )
    if (below := _below_par(lines)) and not reason.strip():
        raise Invalid(f"Against par, {below}. Top up, or give the reason.", field="reason")
    return lines


def counted_on(record: Record) -> dict[str, int]:
    return {line.colour: line.pieces for line in rows.where(ColourCount, record_id=record.pk)}


def copied_from(record: Record) -> list[ColourCount]:
    lines = rows.where(ColourCount, record_id=record.pk)
    return [ColourCount(colour=line.colour, par=line.par, pieces=line.pieces) for line in lines]


def differing(one: Counted, other: Counted) -> list[str]:
    """The colours on which two counts differ. None do if either sheet did not count them."""
    return [colour for colour in one if other and one[colour] != other.get(colour)]


def opened(table: Table, sheet: Record) -> None:
    lines = rows.where(ColourCount, record_id=sheet.pk)
    _update_banks(table, lines)
    if below := _below_par(lines):
        text = f"{table} opened with colours below par ({below}) on {sheet}: {sheet.reason}"
        notices.raise_exception("colours_below_par", text, record=sheet)


def closed(table: Table, sheets: Sequence[Record]) -> None:
    """What is newly short is owed at the colour's last marker, or at the minimum if it had none."""
    known = {bank.colour: bank for bank in rows.where(Bank, table_id=table.pk)}
    played = [bank for bank in known.values() if bank.marking_id]
    sheet = next((each for each in sheets if counted_on(each)), None)
    if sheet:
        lines = rows.where(ColourCount, record_id=sheet.pk)
        for line in lines:
            _compare_with_bank(table, sheet, line, known.get(line.colour) or Bank(colour=line.colour))
        _update_banks(table, lines)
    elif played and queries.colour_set_of(table).colours:
        text = f"{table} closed on {sheets[0]} with no count of its colours, which had been in play."
        notices.raise_exception("colours_uncounted", text, record=sheets[0])
    for bank in played:
        journal.put(bank, marking=None)


def _compare_with_bank(table: Table, sheet: Record, line: ColourCount, bank: Bank) -> None:
    gap, said = line.pieces - (line.par - bank.missing), f"{name_of(line.colour)} at the close of {table}"
    if gap < 0:
        terms, last = queries.terms_at(table), bank.marking
        value = last.value if last else terms.usual
        banks.add_debt(
            sheet, terms, line.colour, pieces=-gap, value=value, player=last.player if last else None
        )
        text = f"{said}: {line.pieces} counted{banks.shortage_clause(terms, -gap, value)}"
        banks.alert_pit_boss(sheet, kind=banks.SHORT, text=text)
    elif gap > 0:
        text = f"{said}: {line.pieces} counted (over {gap}). If the extra ones were owed, enter them as found"
        banks.alert_pit_boss(sheet, kind=banks.OVER, text=text)


def _update_banks(table: Table, lines: Sequence[ColourCount]) -> None:
    known = {bank.colour: bank for bank in rows.where(Bank, table_id=table.pk)} if lines else {}
    for line in lines:
        missing = max(line.par - line.pieces, 0)
        if missing or line.colour in known:
            bank = known.get(line.colour) or banks.bank_of(table, line.colour)
            journal.put(bank, missing=missing, counted=journal.current().number)


def _below_par(lines: Sequence[ColourCount]) -> str:
    gaps = ((line.colour, line.pieces - line.par) for line in lines if line.pieces < line.par)
    return ", ".join(f"{colour} is {money.variance(gap, 0)}" for colour, gap in gaps)
