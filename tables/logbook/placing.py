"""Where and whom an entry in a log is about. None of it needs an open table, or even a day."""

from dataclasses import astuple

from casino.house.models import Player
from casino.records.acts import Paper
from casino.records.issuing import Where
from casino.records.models import Record
from casino.records.players import NewPlayer, Someone
from tables.floor import queries as floor
from tables.floor.models import Period, Pit, Table


def where(table: Table | None, pit: Pit | None, paper: Paper | None = None) -> Where:
    if paper and table and (period := _period_on(paper, table, None)) and not _had_closed(period, paper):
        return Where(period.shift, table, period)
    if paper and (period := _period_on(paper, None, table.pit if table else pit)):
        return Where(period.shift, table)
    if table:
        return floor.where(table) if table.pit.shift else Where(None, table)
    return Where(pit.shift if pit else floor.furthest_shift(signed_off_too=True))


def without_listing(who: Someone | None) -> tuple[Player | None, str]:
    """A known player, or else words. Adding a player to the book would tell the pit who is being watched."""
    if isinstance(who, NewPlayer):
        return None, ", ".join(filter(None, (part.strip() for part in astuple(who))))
    return who, ""


def _period_on(paper: Paper, table: Table | None, pit: Pit | None) -> Period | None:
    begun = Period.objects.filter(started_at__lte=paper.happened_at, covers__isnull=False)
    own = begun.filter(table=table) if table else begun.filter(pit=pit) if pit else begun
    period = own.select_related("shift__day").order_by("started_at", "pk").last()
    return period if period and (paper.happened_at - period.started_at).days < 1 else None


def _had_closed(period: Period, paper: Paper) -> bool:
    sheets = Record.objects.filter(period=period, form="closing_sheet", standing__effect_entry__isnull=False)
    return sheets.filter(happened_at__lt=paper.happened_at).exists()
