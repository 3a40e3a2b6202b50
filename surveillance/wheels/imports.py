"""Reading a wheel's spins: typed, from a file, or from an audited round log."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from rest_framework import serializers

from casino.house.models import House
from casino.house.queries import clock_day
from casino.records.journal import storable
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.refusals import Invalid, Refused
from casino.rounds.log import ROULETTE, Clock, Log, Round, identity_of
from casino.rounds.spins import LAYOUT, Spins
from casino.rules.roulette import Roulette, parse_outcome
from casino.rules.settlement import Unreadable
from casino.tabular import Importer, Unusable, text_of
from casino.web.imports import Import, Imported, Preview, Upload
from surveillance.audit.imports import UPLOAD_BOUNDS, importer_of
from surveillance.audit.models import LogFile, RoundLog
from surveillance.audit.queries.rounds import LogContext
from surveillance.wheels import operations
from surveillance.wheels.submissions import WheelField
from tables.floor.models import Table

MOST_SPINS = 500_000
FOR_00 = "Check that these are its spins. For a double zero, add a wheel with 38 pockets."


class SpinsGiven(Upload):
    wheel = WheelField()
    numbers = serializers.CharField(
        required=False, allow_blank=True, max_length=100_000, help_text="In the order spun: `17 0 32 5`."
    )
    file = serializers.FileField(required=False, allow_empty_file=True, help_text="Text, CSV or a workbook.")
    table = serializers.CharField(
        required=False, max_length=40, help_text="For a file of several tables. By default the wheel's own."
    )
    only_new = serializers.BooleanField(
        default=False, help_text="Leave out spins that the wheel already has, and do not refuse them."
    )
    all_new = serializers.BooleanField(
        default=False,
        help_text="Take them all, though their counts look like those of spins already entered.",
    )


class EnterSpins(Import):
    """Add spins to a wheel: `numbers` as text, or a `file` as `multipart/form-data`."""

    path, preview_path, schema_name = "spin-lists", "spin-list-previews", "spin-list"
    title, operation, Input, template = "Add spins", operations.list_spins, SpinsGiven, "wheels/preview.html"
    layout = replace(LAYOUT, bounds=replace(UPLOAD_BOUNDS, line_length=UPLOAD_BOUNDS.file_bytes))

    def file(self, data: Mapping[str, Any]) -> tuple[str, bytes]:
        if ("file" in data) == bool(data.get("numbers")):
            raise Invalid("Either type the winning numbers or choose a file.", field="numbers")
        return super().file(data) if "file" in data else ("Typed in", data["numbers"].encode())

    def read(self, importer: Importer, preview: Preview) -> Spins:
        data, report, wheel = preview.data, importer.report, preview.data["wheel"]
        table = data.get("table") or str(wheel.table or "")
        spins = Spins(importer, wheel.pockets, table=table, layout=self.layout, for_00=FOR_00)
        if len(spins.numbers) > MOST_SPINS:
            raise Unusable(f"A list holds at most {MOST_SPINS:,} spins. Split it.")
        # A submission that is sent again would be refused as its own repeat. The operation answers it.
        if not (report.problems or report.questions or preview.is_repeat):
            answers = {name: data.get(name, False) for name in ("only_new", "all_new")}
            listed, earlier = operations.spins_to_list(
                wheel, spins.numbers, in_order=spins.in_order, **answers
            )
            if (new := len(listed) - (earlier.spins if earlier else 0)) < len(spins.numbers):
                report.totals[0] |= {"already_entered": len(spins.numbers) - new, "new": new}
        return spins

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Imported:
        try:
            return super().perform(ctx, data)
        except Refused as refusal:
            refusal.field = "numbers" if refusal.field == "file" and "file" not in data else refusal.field
            raise

    def save(self, preview: Preview) -> Record:
        data, spins = preview.data, preview.found
        given = {"wheel": data["wheel"], "numbers": " ".join(spins.numbers), "source": preview.name or "file"}
        # A submission's key covers its keywords, so these two are given only where they count.
        given |= {} if spins.in_order else {"in_order": False}
        given |= {"all_new": True} if data.get("all_new") else {}
        record = operations.list_spins(preview.ctx, **given, only_new=data.get("only_new", False))
        operations.check_wheel(data["wheel"].pk, now=preview.ctx.now)
        return record

    def done(self, answer: Record, preview: Preview) -> tuple[str, str]:
        return f"{answer}: {answer.summary}.", preview.data["wheel"].get_absolute_url()


def spins_in(log: RoundLog) -> operations.SpinsByDay:
    found = defaultdict(list)
    # A log of a card game lacks the columns, and so is `Unusable`.
    with House.remembered(), suppress(Unusable, LogFile.DoesNotExist):
        for table, played, number, pocket in _spins(log):
            found[table, clock_day(played)].append((number, pocket, played.timestamp()))
    return found


def _spins(log: RoundLog) -> Iterator[tuple[Table, datetime, str, str]]:
    context = LogContext(log)
    with importer_of(log) as importer:
        # Without round numbers, every bet on a spin would count as another spin.
        rows = Log(importer, (*ROULETTE, "round"), bounds=UPLOAD_BOUNDS)
        clock = Clock(rows, dated=context.dated, timed=context.timed)
        for batch in rows.batches():
            for records in batch:
                with suppress(Unreadable):
                    if spin := _spin(records, rows, clock.of(records), context):
                        yield spin


def _spin(
    records: Round, rows: Log, played: datetime | None, context: LogContext
) -> tuple[Table, datetime, str, str] | None:
    first = records[0][2]
    name, number = text_of(first[rows.at["table"]]) if "table" in rows.at else "", first[rows.at["round"]]
    game, table = context.rules(name, played).game, context.table(name)
    played = played or (context.timed(context.log.day) if context.log.day else None)
    if not (table and table.has_wheel and played and identity_of(number) and isinstance(game, Roulette)):
        return None
    texts = {text_of(cells[rows.at["result"]]) for _, _, cells in records} - {""}
    outcomes = {parse_outcome(game, text) for text in texts}
    # Rows that disagree on the result are among the audit's findings.
    if len(outcomes) != 1 or (outcome := outcomes.pop()).void:
        return None
    return (
        table,
        played if played.tzinfo else played.replace(tzinfo=context.zone),
        storable(identity_of(number)),
        outcome.result,
    )
