"""The blind close: two people count the float apart, and the table closes only when they agree."""

from casino.house import rows
from casino.house.models import House, Staff
from casino.house.queries import Pieces, counted
from casino.house.roles import MANAGERS, PIT_DESK, Role
from casino.records import journal, notices, signing
from casino.records.issuing import RecordScope, check_unclaimed, issue, paper_of, versions_of
from casino.records.models import JournalEntry, Record
from casino.records.operations import OperationContext, Paper, Signer, operation
from casino.records.record_types import RECORD_TYPES, record_type_of
from casino.records.slots import DEALER, INSPECTOR, PIT_BOSS, SLOTS, SignatureSlot
from casino.refusals import Forbidden, Invalid, Refused
from casino.rules import money
from floats.sheets import queries
from floats.sheets.models import Count
from floats.sheets.record_types import reveal_sheets
from tables.colours.operations import colour_counts
from tables.floor.models import Period, Phase, Table
from tables.floor.queries.periods import check_live, describe_moment, describe_period, span_at, spans_holding
from tables.floor.record_types import records_timed_after


@operation(PIT_DESK | {Role.DEALER})
def write_closing(
    ctx: OperationContext,
    *,
    table: Table,
    sheet: str,
    chips: Pieces,
    signer: Signer,
    dealer: Staff | None = None,
    replaces: Record | None = None,
    reason: str = "",
    colours: colour_counts.Counted | None = None,
) -> Record:
    """Write the closing sheet or the chip summary. The PIN says who counted, and nobody sees it yet."""
    if sheet not in queries.CLOSING_PAIR:
        raise Invalid("A close has a closing sheet and a chip summary.", field="sheet")
    period, record_type, author = queries.period_to_close(table), RECORD_TYPES[sheet], signer.staff
    pending = queries.sheets_in(table)
    other = next((record for code, record in pending.items() if code != sheet), None)
    claim = f"{sheet}-{table.pk}"
    if replaces is None:
        check_unclaimed(claim)
    else:
        _check_recount(replaces, pending.get(sheet), other, author)
        journal.put(replaces.standing, claim=None, partner=None)
    if other and other.standing.awaiting:
        raise Refused(f"{other} is being voided. Sign {other.standing.awaiting}, or withdraw that first.")
    named = _named_signers(
        other, _slot_of(sheet, author, reason=reason or (replaces.reason if replaces else "")), author
    )
    if dealer and DEALER.code not in named:
        named[DEALER.code] = dealer
    late = _check_time(ctx, period, paper_of(ctx, replaces))
    late = other.is_late if other else late
    found = counted(chips, table.currency, field="chips", required=queries.values_to_count(period))
    colour_lines = colour_counts.lines_for(table, colours)
    if replaces and not colour_lines:
        # A recount of the float alone leaves the colours as they were counted.
        colour_lines = colour_counts.copied_from(replaces)
    apart = _disagreements(found, {line.colour: line.pieces for line in colour_lines}, other, table)
    record = issue(
        ctx,
        type(record_type),
        RecordScope(period.shift, table, period, late=late),
        summary=f"{table} closes: counted by {author}",
        body=Count(float=period.float, par=period.float.par_total, ends=period),
        lines=colour_lines,
        pieces={"chips": found},
        currency=table.currency,
        amount=money.total(found),
        reason=reason or (_recount_reason(replaces, found, colours or {}, table) if replaces else ""),
        claim=claim,
        slots=[SLOTS[code] for code in other.place_codes.split()] if other else None,
        named=named,
        replaces=replaces,
        author=author,
        concealed=other is None or bool(apart),
    )
    journal.put(table, phase=Phase.CLOSING)
    if other is None:
        missing = next(RECORD_TYPES[code].title.lower() for code in queries.CLOSING_PAIR if code != sheet)
        journal.put(record.standing, blocked=f"The {missing} is not in yet.")
    else:
        _pair(record, other, apart)
    if replaces is None and named.get(DEALER.code) == author and House.get().signers != House.Signers.SMALL:
        text = f"{record} ({table}) was written by the dealer, {author}, not an inspector: {reason}"
        notices.raise_exception("dealer_counted", text, record=record)
    if other and not apart and _stand_as_signed(record, other):
        signing.sign_as_authors([other, record])
        return rows.by_key(Record, record.pk)
    return record


def _stand_as_signed(sheet: Record, other: Record) -> bool:
    """Not where that would put a signature to anything that its author had not counted, or been told of."""
    house, pair = House.get(), (sheet, other)
    by_a_dealer = house.signers != House.Signers.SMALL and sheet.standing.named.get(DEALER.code) in [
        each.author_id for each in pair
    ]
    return bool(
        house.sheets_stand_signed
        and not by_a_dealer
        and colour_counts.counted_on(sheet) == colour_counts.counted_on(other)
        # A recount may carry the colours over from the sheet that it replaces.
        and all(version.author_id == each.author_id for each in pair for version in versions_of(each))
        and not JournalEntry.objects.filter(entry__gt=other.entry, action="change_house").exists()
    )


def _check_time(ctx: OperationContext, period: Period, paper: Paper | None) -> bool:
    """True if forms are timed after the close, which then takes a manager."""
    if paper is None:
        check_live(period)
        return False
    at, span = paper.happened_at, span_at(ctx, period.table, paper)
    holding = [each.period for each in spans_holding(at, ctx.now, table=period.table)]
    if period not in holding or (period.followed_by and period.followed_by.started_at < at):
        raise Invalid(
            f"At {describe_moment(at)}, {period.table} was in {describe_period(span.period)}, "
            "which has its own last count. Check the time on the paper.",
            field="happened_at",
        )
    return bool(records_timed_after([period], paper.happened_at, ctx.now))


def _slot_of(sheet: str, author: Staff, *, reason: str) -> SignatureSlot:
    """The signature slot that is kept for the author of a sheet."""
    small = House.get().signers == House.Signers.SMALL
    if sheet == queries.CLOSING_SHEET:
        if not PIT_BOSS.admits(author):
            raise Forbidden(
                f"The pit boss writes the closing sheet, and {author} is not one.", field="signer"
            )
        return PIT_BOSS
    if INSPECTOR.admits(author) and not small:
        return INSPECTOR
    if not DEALER.admits(author):
        writer = "dealer" if small else "inspector"
        raise Forbidden(f"The {writer} writes the chip summary, and {author} is not one.", field="signer")
    if not (small or reason.strip()):
        raise Invalid("The inspector writes the chip summary. If there is none, say why.", field="reason")
    return DEALER


def _named_signers(other: Record | None, slot: SignatureSlot, author: Staff) -> dict[str, Staff]:
    named = {code: Staff.objects.get(pk=pk) for code, pk in other.standing.named.items()} if other else {}
    if other and (other.author == author or any(s == author for c, s in named.items() if c != slot.code)):
        raise Refused(f"{author} is already on {other}. Someone else makes the second count.", field="signer")
    if named.get(slot.code, author) != author:
        raise Refused(
            f"{named[slot.code]} began this close as {slot.label.lower()} and finishes it. "
            "Only a manager's override changes that.",
            field="signer",
        )
    return named | {slot.code: author}


def _check_recount(replaces: Record, mine: Record | None, other: Record | None, author: Staff) -> None:
    if mine is None or mine.pk != replaces.pk:
        since = f" {mine.author_name} was first, with {mine}." if mine else ""
        raise Refused(f"That is not the sheet that is waiting at this table.{since}")
    if other is None or not mine.standing.blocked:
        raise Refused(f"{mine} is recounted only when the two sheets disagree. To start again, void it.")
    if not queries.may_be_recounted(mine):
        raise Refused(
            f"The sheets still disagree after {queries.MOST_RECOUNTS} recounts of this one. "
            "Void both, and count afresh."
        )
    if author.pk not in mine.standing.named.values():
        raise Refused(
            f"{mine.author_name} began this close and finishes it. Only a manager's override changes that.",
            field="signer",
        )


def _recount_reason(
    replaces: Record, found: dict[int, int], colours: colour_counts.Counted, table: Table
) -> str:
    was, were = replaces.pieces(), colour_counts.counted_on(replaces)
    changed = [
        f"the {table.currency.face(v)}s are {found.get(v, 0)}, not {was.get(v, 0)}"
        for v in money.difference(found, was)
    ]
    changed += [f"the {c} are {colours[c]}, not {were[c]}" for c in colour_counts.differing(colours, were)]
    if not changed:
        raise Refused(
            f"The recount agrees with {replaces}, so it is the other sheet that has to be replaced."
        )
    return f"On a recount {', and '.join(changed)}."


def _disagreements(
    chips: dict[int, int], colours: colour_counts.Counted, other: Record | None, table: Table
) -> list[str]:
    """The chip values and colours that differ. It never says by how much."""
    if other is None:
        return []
    faces = [f"{table.currency.face(value)}s" for value in money.difference(chips, other.pieces())]
    return faces + colour_counts.differing(colours, colour_counts.counted_on(other))


def _pair(record: Record, other: Record, apart: list[str]) -> None:
    blocked = f"The sheets disagree on the {' and the '.join(apart)}. " if apart else ""
    if apart and all(map(queries.may_be_recounted, (record, other))):
        blocked += "Recount, and replace the wrong one."
    elif apart:
        blocked += f"A sheet is recounted {queries.MOST_RECOUNTS} times at most. Void both, and count afresh."
    codes = record.standing.named_codes
    for one, its_partner in ((record, other), (other, record)):
        journal.put(
            one.standing, partner=its_partner, concealed=bool(apart), blocked=blocked, named_codes=codes
        )
    if apart:
        _report_recounts(record)
    else:
        reveal_sheets(record)


def _report_recounts(sheet: Record) -> None:
    """Void sheets count too, or starting afresh would give more guesses unnoticed."""
    written = Record.objects.filter(period=sheet.period_id, form=sheet.form).count()
    if written > queries.MOST_RECOUNTS:
        text = (
            f"The {record_type_of(sheet).title.lower()} of {sheet.table} has been written {written} times, "
            f"last by {sheet.author_name}, and the sheets still disagree. Watch the next count."
        )
        notices.alert("recounts", text, to=MANAGERS | {Role.SURVEILLANCE}, record=sheet)
