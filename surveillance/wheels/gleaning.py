"""Taking the winning numbers out of audited round logs."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from django.db.models import QuerySet

from casino.house.models import House
from casino.house.queries import clock_day
from casino.records import journal
from casino.records.journal import storable
from casino.rounds.clock import Clock
from casino.rounds.log import ROULETTE, Log, Round, identity_of
from casino.rules.roulette import Roulette, parse_outcome
from casino.rules.settlement import Unreadable
from casino.tabular import Unusable, text_of
from surveillance.audit.files import UPLOAD_BOUNDS, importer_of
from surveillance.audit.models import LogFile, RoundLog
from surveillance.audit.placing import Floor
from surveillance.wheels import operations, queries
from surveillance.wheels.models import Gleaning, LastCheck, LoggedSpins, RouletteWheel, Stay
from tables.floor.models import Table

NOT_TAKEN = "Its spins could not be taken for the wheel checks. The server's log says why."


def due() -> QuerySet[RoundLog]:
    return RoundLog.objects.filter(stage=RoundLog.Stage.AUDITED, gleaning=None).order_by("pk")


def glean(log: RoundLog, *, now: datetime) -> None:
    found: dict[tuple[Table, date], list[tuple[str, str, float]]] = defaultdict(list)
    # A log of a card game has no such header.
    with House.remembered(), suppress(Unusable, LogFile.DoesNotExist):
        for table, played, number, pocket in _spins(log):
            found[table, clock_day(played)].append((number, pocket, played.timestamp()))
    with journal.writing("glean_spins", by=None, now=now):
        if not _still_due(log):
            return
        gleaning = Gleaning.objects.create(log=log)
        LoggedSpins.objects.bulk_create(
            LoggedSpins(gleaning=gleaning, table=table, day=day, spins=spins)
            for (table, day), spins in found.items()
        )
        for table in dict.fromkeys(table for table, _ in found):
            if not Stay.objects.filter(table=table).exists():
                operations.register(_name_for(table), table, None, now=now)
        LastCheck.objects.filter(wheel__in=queries.fed_by(log)).delete()


def give_up(log: RoundLog, *, now: datetime) -> None:
    """Until it is audited again."""
    with journal.writing("glean_spins", by=None, now=now):
        if _still_due(log):
            Gleaning.objects.create(log=log)
            RoundLog.objects.filter(pk=log.pk).update(notes=[*log.notes, NOT_TAKEN])


def _still_due(log: RoundLog) -> bool:
    return due().filter(pk=log.pk, run=log.run).exists()


def _spins(log: RoundLog) -> Iterator[tuple[Table, datetime, str, str]]:
    floor = Floor(log)
    with importer_of(log) as importer:
        # Without round numbers, every bet on a spin would count as another spin.
        rows = Log(importer, (*ROULETTE, "round"), bounds=UPLOAD_BOUNDS)
        clock = Clock(rows, dated=floor.dated, timed=floor.timed)
        for batch in rows.batches():
            for records in batch:
                with suppress(Unreadable):
                    if spin := _spin(records, rows, clock.of(records), floor):
                        yield spin


def _spin(
    records: Round, rows: Log, played: datetime | None, floor: Floor
) -> tuple[Table, datetime, str, str] | None:
    first = records[0][2]
    name, number = text_of(first[rows.at["table"]]) if "table" in rows.at else "", first[rows.at["round"]]
    game, table = floor.rules(name, played).game, floor.table(name)
    played = played or (floor.timed(floor.log.day) if floor.log.day else None)
    if not (table and table.has_wheel and played and identity_of(number) and isinstance(game, Roulette)):
        return None
    texts = {text_of(cells[rows.at["result"]]) for _, _, cells in records} - {""}
    outcomes = {parse_outcome(game, text) for text in texts}
    # Rows that disagree on the result are among the audit's findings.
    if len(outcomes) != 1 or (outcome := outcomes.pop()).void:
        return None
    return (
        table,
        played if played.tzinfo else played.replace(tzinfo=floor.zone),
        storable(identity_of(number)),
        outcome.result,
    )


def _name_for(table: Table) -> str:
    taken = {name.casefold() for name in RouletteWheel.objects.values_list("name", flat=True)}
    names = (f"{table}-{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)
