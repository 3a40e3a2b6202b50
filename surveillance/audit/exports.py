"""A log's findings as CSV."""

from collections.abc import Iterator

from django.http import HttpResponse

from casino.house.models import House
from casino.rounds.verdicts import kept_as_text
from casino.rules import money
from casino.tabular.writer import Cell
from casino.web.downloads import csv_download
from surveillance.audit.models import QUOTED, QUOTED_IF_GIVEN, Finding, RoundLog
from surveillance.audit.queries.findings import findings

HEADINGS = (
    *("line", "cell", "verdict", "currency", "due", "recorded", "difference", "explanation", "slip"),
    *("table", "day", "shift", "time", "dealer", *QUOTED, "status", "decision", "reason", "caution"),
    *QUOTED_IF_GIVEN,
)


def findings_csv(log: RoundLog) -> HttpResponse:
    rows: list[list[Cell]] = [
        [*HEADINGS],
        *map(_row, findings().filter(log=log).order_by("line")),
        *_note_rows(log),
    ]
    return csv_download(f"findings-{log.pk}.csv", ([None if c == "" else c for c in row] for row in rows))


def _row(finding: Finding) -> list[Cell]:
    currency, decision, played = finding.currency, finding.decision, finding.played_at
    amounts = (finding.due, finding.recorded, finding.difference)
    return [
        finding.line,
        finding.cell,
        finding.verdict,
        currency.code if currency else None,
        *(money.to_major(a, currency.decimals) if currency and a is not None else None for a in amounts),
        finding.explanation,
        finding.slip,
        finding.table.name if finding.table else None,
        finding.day.isoformat() if finding.day else None,
        finding.shift.name if finding.shift else None,
        f"{played.astimezone(House.get().zone):%Y-%m-%d %H:%M:%S}" if played else None,
        finding.dealer_name,
        *(kept_as_text(name, getattr(finding, name)) for name in QUOTED),
        finding.status,
        decision.label if decision else None,
        decision.reason if decision else None,
        finding.caution,
        *(getattr(finding, name) for name in QUOTED_IF_GIVEN),
    ]


def _note_rows(log: RoundLog) -> Iterator[list[Cell]]:
    """The last rows give the log's notes, and say if the list is incomplete."""
    notes = [
        *log.notes,
        log.left_out and f"Findings counted and not kept: {log.left_out:,}.",
        log.stage != RoundLog.Stage.AUDITED and "The audit has not finished.",
    ]
    for note in filter(None, notes):
        yield [{"verdict": "note", "explanation": note}.get(heading) for heading in HEADINGS]
