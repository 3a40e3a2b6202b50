"""Uploading a round log, opening it again, and making findings of its rows."""

from collections import Counter
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import ngettext
from rest_framework import serializers

from casino.house.models import Day, House, long_date
from casino.house.queries import clock_day
from casino.records import canonical, cells
from casino.records.journal import storable
from casino.refusals import Invalid
from casino.rounds import BOUNDS, Audit, Progress, Row, Verdict
from casino.rounds.log import LAYOUT
from casino.rules.settlement import Conditions, Part, show_odds
from casino.tabular import MEGABYTE, Choices, Importer, Unusable, text_of
from casino.web.imports import Import, Preview, Upload, choices_in, importer_for
from surveillance.audit.models import QUOTED, QUOTED_IF_GIVEN, Finding, LogFile, RoundLog
from surveillance.audit.operations import logs
from surveillance.audit.queries.findings import round_logs
from surveillance.audit.queries.rounds import LogContext, RoundNotPlaced
from surveillance.audit.serializers import RoundLogSerializer
from tables.floor.models import Table
from tables.floor.serializers import TableField

# Sized for a server that the tables are using. With its form, the file fits `pitbook serve`'s request limit.
UPLOAD_BOUNDS = replace(BOUNDS, file_bytes=9 * MEGABYTE, unpacked_bytes=150 * MEGABYTE, workbook_seconds=45)
# Counted apart, so that a column of bad cells cannot crowd out a wrong payout.
MOST_ERRORS, MOST_UNREADABLE = 1000, 200
MOST_NOTES = 30
MOST_PARTS = 12


class RoundLogUpload(Upload):
    table = TableField(required=False, help_text="For rows that name no table.")
    day = serializers.DateField(required=False, help_text="The gaming day, for rows that give no date.")


class UploadLog(Import):
    """Upload a round log as `multipart/form-data`. It is audited in the background: follow its `stage`."""

    path, preview_path, schema_name = "round-log-uploads", "round-log-previews", "round-log-upload"
    title, operation, Input = "Upload a round log", logs.keep_log, RoundLogUpload
    layout, template, takes_bad_rows = replace(LAYOUT, bounds=UPLOAD_BOUNDS), "audit/preview.html", True

    class Output(serializers.Serializer):
        log = RoundLogSerializer()
        repeated = serializers.BooleanField(help_text="The file was here already. `log` is that upload.")

    def tables(self) -> list[str]:
        return list(Table.objects.values_list("name", flat=True))

    def read(self, importer: Importer, preview: Preview) -> RoundLog:
        if known := RoundLog.objects.filter(digest=preview.digest).first():
            importer.choices = Choices(**known.all_choices)
            importer.report.note(f"{_already_uploaded(known)} To read it another way, remove it first.")
            # It is answered as a repeat, however its audit went.
            with suppress(Unusable), open_log(LogContext(known), importer) as audit:
                audit.preview()
            importer.report.questions.clear()
            return known
        log = _new_log(preview)
        with open_log(LogContext(log), importer) as audit:
            _check_table_and_day(log, audit.columns)
            audit.preview()
        return log

    def save(self, preview: Preview) -> dict[str, Any]:
        log, is_new = preview.found, preview.found.pk is None
        kept = logs.keep_log(replace(preview.ctx, key=None), log=log, content=preview.content)
        return {"log": round_logs().get(pk=kept.pk), "repeated": not (is_new and kept is log)}

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        log = answer["log"]
        return _already_uploaded(log) if answer["repeated"] else "", log.get_absolute_url()


def _new_log(preview: Preview) -> RoundLog:
    day, now, choices = preview.data.get("day"), preview.ctx.now, choices_in(preview.data)
    latest = max(clock_day(now), Day.objects.values_list("date", flat=True).last() or date.min)
    if day and day > latest:
        raise Invalid(f"Give a gaming day that has been played. {long_date(day)} has not.", field="day")
    return RoundLog(
        name=preview.name or "log",
        digest=preview.digest,
        size=len(preview.content),
        uploaded_at=now,
        table=preview.data.get("table"),
        day=day,
        date_order=choices.pop("date_order", ""),
        choices=choices,
    )


def _check_table_and_day(log: RoundLog, columns: Set[str]) -> None:
    lacking = {}
    if log.table is None and "table" not in columns:
        lacking["table"] = "The log has no table column. Say which table it is for."
    if log.day is None and not columns & {"time", "date"}:
        lacking["day"] = "The log has no time column. Say which gaming day it is for."
    if lacking:
        raise Invalid(" ".join(lacking.values()), field=next(iter(lacking)))


def _already_uploaded(log: RoundLog) -> str:
    when = cells.moment(log.uploaded_at).text
    about = ", ".join(filter(None, [str(log.table or ""), long_date(log.day) if log.day else ""]))
    said = f", for {about}" if about else ""
    return f"This file was already uploaded, by {log.uploaded_by} on {when}{said}. It counts once."


def importer_of(log: RoundLog) -> Importer:
    return importer_for(bytes(LogFile.objects.get(log=log).content), log.all_choices)


def open_log(
    context: LogContext, importer: Importer | None = None, progress: Progress | None = None
) -> Audit:
    file = importer or importer_of(context.log)
    return Audit(
        file, context.rules, progress=progress, dated=context.dated, timed=context.timed, bounds=UPLOAD_BOUNDS
    )


class FindingCollector:
    """Makes unsaved findings of an audit's rows, up to `MOST_ERRORS` and `MOST_UNREADABLE`."""

    def __init__(self, log: RoundLog, context: LogContext) -> None:
        self.log, self.context = log, context
        self.found: list[Finding] = []
        self.left_out = 0
        self._room_left = {False: MOST_ERRORS, True: MOST_UNREADABLE}
        self._unplaced: Counter[str] = Counter()
        # Decided findings take up no room, so auditing again brings the next ones.
        self._decided = set(log.findings.exclude(decision=None).values_list("line", "likeness"))
        self._decided_lines = {line for line, _ in self._decided}
        # Of those lines, the ones that have not come up as findings this time.
        self.now_correct = set(self._decided_lines)

    def add(self, row: Row, terms: str) -> None:
        self.now_correct.discard(row.line)
        if isinstance(row.fault, RoundNotPlaced):
            self._unplaced[cause := str(row.fault)] += 1
            # The first row stands for all that have the same cause.
            if self._unplaced[cause] > 1:
                return
        is_unreadable = row.verdict == Verdict.UNREADABLE
        if row.line in self._decided_lines and (row.line, self.finding(row, terms).likeness) in self._decided:
            return
        if self._room_left[is_unreadable]:
            self._room_left[is_unreadable] -= 1
            self.found.append(self.finding(row, terms))
        else:
            self.left_out += 1

    def notes(self) -> list[str]:
        found = [
            f"{cause} {rows:,} {ngettext('row was', 'rows were', rows)} not audited for that reason."
            for cause, rows in self._unplaced.most_common()
        ] + list(self.context.notes)
        if (more := len(found) - MOST_NOTES) > 0:
            found[MOST_NOTES:] = [f"And {more:,} more {ngettext('note', 'notes', more)} like these."]
        return [storable(note, 500) for note in found]

    def finding(self, row: Row, terms: str) -> Finding:
        table = self.context.table(row.texts.get("table", ""))
        when, named = self.context.when(table, row.time), row.texts.get("dealer", "")
        dealer = self.context.dealer_of(named, table, when)
        finding = Finding(
            log=self.log,
            line=row.line,
            cell=row.cell,
            verdict=row.verdict.value,
            table=table,
            currency=table.currency if table else None,
            day=when.day,
            shift=when.shift,
            played_at=when.moment,
            dealer=dealer,
            dealer_name=storable(str(dealer or named)),
            game=storable(row.game),
            terms=terms,
            due=row.due if table else None,
            recorded=row.recorded if table else None,
            explanation=storable(_explanation(row), 2000),
            slip=storable(row.slip, 500),
            **{name: storable(row.texts.get(name, "")) for name in QUOTED},
            **{name: storable(row.texts.get(name, "")) or None for name in QUOTED_IF_GIVEN},
        )
        finding.likeness = _likeness(finding, row)
        return finding


def _likeness(finding: Finding, row: Row) -> str:
    """From the settlement where there is one: it is the same however a log spells bets and amounts."""
    if settled := row.settlement:
        about: object = [settled.stake, settled.irregular, [(p.label, p.amount) for p in settled.parts]]
    else:
        # Not `name_of`: this hash is stored, and has to come out the same for the same row.
        cells = (text_of(row.texts.get(name, "")) for name in ("table", *QUOTED))
        about = [" ".join(cell.split()).casefold() for cell in cells]
    return canonical.sha256(canonical.text([finding.table_id, str(finding.day), finding.difference, about]))


def _explanation(row: Row) -> str:
    """How the amount that is due comes about, and whatever else the rules had to say."""
    show = Conditions(decimals=row.decimals, number_format=House.get().number_format).show
    parts = [
        f"{part.label}: {show(part.stake)} "
        + (f"at {show_odds(part.odds)} pays {show(part.amount)}." if part.amount > 0 else _unpaid(part, show))
        for part in (row.settlement.parts if row.settlement and row.due is not None else ())
    ]
    if (more := len(parts) - MOST_PARTS) > 0:
        parts[MOST_PARTS:] = [f"And {more} more {ngettext('part', 'parts', more)}."]
    # A finding has columns of its own for the cell at fault and the likely slip.
    notes = [str(row.fault)] if row.fault else [note for note in row.notes if note != row.slip]
    return " ".join([*map(capfirst, parts), *notes])


def _unpaid(part: Part, show: Callable[[int], str]) -> str:
    if part.amount == 0:
        return "stands off."
    return "loses." if part.amount == -part.stake else f"loses {show(-part.amount)}."
