"""The overview and the monthly report as plain values, a workbook, a PDF, and tables and charts.

The pages use the same cells and charts as the PDF.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html

from casino.house.models import Currency, Staff
from casino.records.models import SetupChange
from casino.rules import money
from casino.web.pdf import Printout
from casino.web.templatetags.figures import percent
from floats.results.queries.days import ESTIMATED, PENDING
from office import charts
from office.analysis.queries.desk import DeskLine
from office.analysis.queries.monthly import Controls, MonthlyReport, monthly_report
from office.analysis.queries.overview import MONTH, YEAR, Comparison, Detail, OverviewOptions, Step
from office.reports.exports.files import CONVERTED, PROOF, converted_row, proof_rows
from office.reports.exports.sheets import BEFORE, Data, Listing, workbook
from office.reports.figures import IMPORTED, DailyResult, Span, Subtotal, Sum, grouped, major

MEASURES = {"win": "Win", "drop": "Drop", "hold": "Hold"}
MARKS = {ESTIMATED: "*", PENDING: "†", IMPORTED: "‡"}
_MEANINGS = {ESTIMATED: "estimated", PENDING: "leaves out what is pending", IMPORTED: "imported"}
# How many digits of figures fit across a page beside the day and its total.
DIGITS_ACROSS = 72
# Set-up changes that are printed one by one, and the people or subjects that are named for a busier day.
MOST_CHANGES, MOST_NAMED = 25, 8
_SUM = ("since", "until", "drop", "win", "hold", "basis", "pending")
_COMPARED = " ".join([*_SUM, *(f"{BEFORE}{name}" for name in _SUM), "change"])


def currency_data(headlines: Sequence[Comparison], detail: Detail) -> Data:
    currency = detail.currency
    return {
        "currency": currency.code,
        "headlines": [_comparison_data(line, currency) for line in headlines],
        **{
            f"{by}s": [_comparison_data(line, currency) for line in lines]
            for by, lines in detail.groups.items()
        },
        "steps": [
            {
                **_sum_data(step.total, step.span, currency),
                "tables": [
                    {"table": name, **_sum_data(own, step.span, currency)}
                    for name, own in step.tables.items()
                ],
            }
            for step in detail.steps
        ],
    }


def _comparison_data(line: Comparison, currency: Currency) -> Data:
    return {
        "name": line.code,
        "now": _sum_data(line.now, line.span, currency),
        "before": _sum_data(line.before, line.span_before, currency),
        "change": major(line.change, currency),
    }


def _sum_data(total: Sum, span: Span, currency: Currency) -> Data:
    parts = [{**part._asdict(), **_amounts(part, currency), "hold": part.hold} for part in total.parts]
    return {
        **vars(span),
        **_amounts(total, currency),
        "hold": total.hold,
        "pending": total.pending,
        "parts": parts,
    }


def result_data(row: DailyResult, currency: Currency) -> Data:
    about = {"shift": row.shift or None, "currency": currency.code, "hold": money.hold(row.win, row.drop)}
    return {**row._asdict(), **_amounts(row, currency), **about}


def _amounts(source: Sum | Subtotal | DailyResult, currency: Currency) -> Data:
    return {"drop": major(source.drop, currency), "win": major(source.win, currency)}


def controls_data(found: Controls) -> dict[str, list[Data]]:
    return {
        "exceptions": [
            {
                "day": notice.day.date if notice.day else None,
                **{name: getattr(notice, name) for name in ("kind", "at", "text")},
                "acknowledged_by": ended.by_name if ended else None,
                "acknowledged_at": ended.at if ended else None,
                "note": ended.note if ended else "",
            }
            for notice, ended in ((raised.notice, raised.acknowledgement) for raised in found.exceptions)
        ],
        "voids_by_person": [
            {"person": voider.name, "voided": voider.made, "own_forms_voided": voider.own}
            for voider in found.voiders
        ],
        "voids": [
            {
                "at": by.recorded_at,
                "voided_by": by.author_name,
                "form": form.label,
                "record": form.pk,
                "written_by": form.author_name,
                "table": form.table.name if form.table else None,
                "void": by.label,
                "reason": by.visible_reason,
            }
            for form, by in ((void.record, void.by) for void in found.voids)
        ],
        "setup_changes": [
            {"at": change.at, "by": change.by_name, "subject": change.subject, "text": change.text}
            for change in found.changes
        ],
        "staff": [
            {"number": one.number, "name": one.name, "roles": sorted(one.roles)} for one in found.staff
        ],
    }


def monthly_data(report: MonthlyReport) -> Data:
    return {
        "month": f"{report.options.month:%Y-%m}",
        "as_of": report.at,
        "anchor": report.anchor,
        "revision": report.revision,
        "currencies": [currency_data(report.headlines[each.currency], each) for each in report.details],
        "converted": report.converted,
        "desk": report.desk.lines,
        "proof": report.desk.proof,
        **controls_data(report.controls),
    }


def _desk_sheets(report: MonthlyReport) -> dict[str, tuple[Sequence[Data], str]]:
    currency, *amounts, pending = DeskLine._fields
    lines = [
        {
            currency: line.currency.code,
            **{name: major(getattr(line, name), line.currency) for name in amounts},
            pending: line.pending,
        }
        for line in report.desk.lines
    ]
    sheets: dict[str, tuple[Sequence[Data], str]] = {"Cash desk": (lines, " ".join(DeskLine._fields))}
    if report.converted:
        totals = [{"span": span, **converted_row(total)} for span, total in report.converted.items()]
        sheets["Converted"] = (totals, f"span {CONVERTED}")
    if proof := report.desk.proof:
        cashiers = [
            {"cashier": str(who or ""), "currency": own.code, "over_short": major(amount, own)}
            for who, own, amount in proof.cashiers
        ]
        sheets |= {"Proof": (proof_rows(proof), PROOF), "Cashiers": (cashiers, "cashier currency over_short")}
    return sheets


def monthly_workbook(report: MonthlyReport) -> bytes:
    found, house = controls_data(report.controls), report.house
    about = {"house": house.name, "practice": house.practice, "month": f"{report.options.month:%Y-%m}"}
    about |= {"as_of": report.at, "time_zone": house.time_zone, "anchor": report.anchor}
    about |= house.numbers
    sheets: dict[str, Listing] = {
        "Totals": (_comparison_rows(report, ""), f"span currency {_COMPARED}"),
        **{
            f"{by.title()}s": (_comparison_rows(report, by), f"span currency {by} {_COMPARED}")
            for by in ("table", "game", "shift")
        },
        "Days": (
            (result_data(row, report.currencies[row.currency]) for row in report.days),
            "date table game currency drop win hold basis",
        ),
        **_desk_sheets(report),
        "Exceptions": (found["exceptions"], "day kind at text acknowledged_by acknowledged_at note"),
        "Voids by person": (found["voids_by_person"], "person voided own_forms_voided"),
        "Voids": (found["voids"], "at voided_by form written_by table void reason"),
        "Roles": (
            ({**vars(one), "roles": one.role_names} for one in report.controls.staff),
            "number name roles",
        ),
        "Set-up changes": (found["setup_changes"], "at by subject text"),
    }
    return workbook(sheets, about, house.zone)


def _comparison_rows(report: MonthlyReport, by: str) -> Iterator[Data]:
    for span, details in ((MONTH, report.details), (YEAR, report.year)):
        for detail in details:
            for line in detail.groups[by] if by else [detail.whole]:
                found = _comparison_data(line, detail.currency)
                now = found["now"] | {"basis": ", ".join(line.now.bases)}
                before = found["before"] | {"basis": ", ".join(line.before.bases)}
                about = {
                    "span": span,
                    "currency": detail.currency.code,
                    by: line.code,
                    "change": found["change"],
                }
                yield about | now | {f"{BEFORE}{name}": value for name, value in before.items()}


def live_printout(options: OverviewOptions, staff: Staff) -> Printout:
    return monthly_printout(monthly_report(options, staff))


def monthly_printout(report: MonthlyReport) -> Printout:
    blocks = [
        _currency_block(report.headlines[month.currency], month, year)
        for month, year in zip(report.details, report.year, strict=True)
    ]
    changes = changes_in_brief(report.controls.changes, report.house.zone)
    context = {"report": report, "blocks": blocks, "controls": report.controls, "changes": changes}
    return Printout("analysis/monthly_paper.html", report.house, report.title, report.anchor, context)


def changes_in_brief(changes: Sequence[SetupChange], zone: ZoneInfo) -> list[Data]:
    """By date. The quietest days are listed, because one change matters more than a day of setting up."""
    days = grouped(changes, lambda change: change.at.astimezone(zone).date())
    quietest = sorted(days, key=lambda day: len(days[day]))
    sizes = accumulate(len(days[day]) for day in quietest)
    listed = {day for day, so_far in zip(quietest, sizes, strict=True) if so_far <= MOST_CHANGES}
    return [
        {
            "day": day,
            "count": len(own),
            "listed": own if day in listed else [],
            "by": _some_of(change.by_name for change in own),
            "subjects": _some_of(change.subject for change in own),
        }
        for day, own in days.items()
    ]


def _some_of(texts: Iterable[str]) -> str:
    """The rarest first: one change to a limit must not be lost among a hundred to the rota."""
    counted = Counter(texts)
    names = sorted(counted, key=counted.__getitem__)
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _currency_block(headlines: Sequence[Comparison], month: Detail, year: Detail) -> dict[str, Any]:
    formatter, tables = CellFormatter(month.currency, paper=True), month.tables
    wins = [month.whole.now.win, *(line.now.win for line in month.groups["table"])]
    longest = max(len(month.currency.show(win or 0)) for win in wins)
    across = max(DIGITS_ACROSS // (longest + 1), 1)
    return {
        "detail": month,
        "headlines": list(map(formatter.comparison, headlines)),
        "parts": formatter.parts(month.whole),
        "charts": detail_charts(month, MONTH, paper=True),
        "spans": [(each.whole, formatter.groups(each)) for each in (month, year)],
        "grids": [
            formatter.grid(month, "win", tables[n : n + across]) for n in range(0, len(tables), across)
        ],
    }


@dataclass(frozen=True)
class CellFormatter:
    """Sums as the cells of a table. On a page each is a link to what it is made of."""

    currency: Currency
    paper: bool = False

    def figure(self, total: Sum, measure: str, link: str) -> str:
        if not total:
            return "–"
        value = getattr(total, measure)
        if measure == "hold":
            text = percent(value)
        else:
            text = PENDING if value is None else self.currency.show(value)
        bases = set() if value is None else set(total.bases)
        if measure == "drop" and total.drop_is_running:
            bases.add(ESTIMATED)
        marked = [basis for basis in MARKS if basis in bases]
        tones = {"down": value is not None and value < 0, "estimated": ESTIMATED in marked}
        tone = PENDING if text == PENDING else " ".join(name for name, applies in tones.items() if applies)
        shown = format_html('<span class="{}">{}</span>', tone, text)
        if not self.paper:
            # A page has room to say the rest in words, beside the row's name.
            shown = format_html("≈ {}", shown) if ESTIMATED in marked else shown
            return format_html('<a href="{}">{}</a>', link, shown) if link else shown
        if marked:
            meaning = ", ".join(_MEANINGS[basis] for basis in marked)
            marks = "".join(MARKS[basis] for basis in marked)
            shown = format_html('{}<abbr class="mark" title="{}">{}</abbr>', shown, meaning, marks)
        return shown

    def cells(self, total: Sum, link: str) -> list[str]:
        return [self.figure(total, measure, link) for measure in ("drop", "win", "hold")]

    def comparison(self, line: Comparison) -> dict[str, Any]:
        change = line.change
        return {
            "line": line,
            "now": self.cells(line.now, self.results_url(line.span, line.filters)),
            "before": self.cells(line.before, self.results_url(line.span_before, line.filters)),
            "change": "–" if change is None else f"{'+' * (change > 0)}{self.currency.show(change)}",
            "tone": "up" if change and change > 0 else "down" if change else "",
        }

    def groups(self, detail: Detail) -> list[tuple[str, list[dict[str, Any]]]]:
        return [(by, list(map(self.comparison, lines))) for by, lines in detail.groups.items() if lines]

    def parts(self, line: Comparison) -> list[dict[str, Any]]:
        """The counted, estimated, imported and pending results, each apart."""
        return [
            {
                "part": part,
                "cells": self.cells(
                    Sum.of([part]), self.results_url(line.span, {**line.filters, "basis": part.basis})
                ),
            }
            for part in line.now.parts
        ]

    def grid(self, detail: Detail, measure: str, tables: Sequence[str]) -> dict[str, Any]:
        """Days or months down, and tables across."""
        sums = {line.name: line for line in detail.groups["table"]}
        foot = [sums[name] for name in tables]
        return {
            "tables": tables,
            "rows": [self._step(step, measure, tables) for step in detail.steps],
            "foot": [self.figure(t.now, measure, self.results_url(t.span, t.filters)) for t in foot],
            "total": self.figure(
                detail.whole.now, measure, self.results_url(detail.whole.span, detail.whole.filters)
            ),
        }

    def results_url(self, span: Span, filters: Mapping[str, str]) -> str:
        return f"{self._results_page}?{urlencode({'since': span.since, 'until': span.until, **filters})}"

    # A grid has a link in each of its thousands of cells, so these are reversed only once.
    @cached_property
    def _results_page(self) -> str:
        return reverse("daily-results")

    @cached_property
    def _registers(self) -> str:
        return reverse("registers")

    def _step(self, step: Step, measure: str, tables: Sequence[str]) -> dict[str, Any]:
        span, filters, cells = step.span, {"currency": self.currency.code}, []
        for name in tables:
            if not (total := step.tables.get(name)):
                cells.append("–")
            elif span.since == span.until and IMPORTED not in total.bases:
                forms = f"{self._registers}?{urlencode({'day': span.since, 'table': name})}"
                cells.append(self.figure(total, measure, forms))
            else:
                cells.append(self.figure(total, measure, self.results_url(span, {**filters, "table": name})))
        return {
            "step": step,
            "cells": cells,
            "total": self.figure(step.total, measure, self.results_url(span, filters)),
        }


def detail_charts(detail: Detail, kind: str, *, paper: bool = False) -> list[tuple[str, str]]:
    """Each with its heading."""
    whole, scale = detail.whole, charts.Scale.money(detail.currency)
    if whole.now.win is None:
        return []
    longer = max(detail.steps, detail.steps_before, key=len)
    labels = [
        str(step.span.since.day) if kind == MONTH else date_format(step.span.since, "M") for step in longer
    ]
    running = [_running_total(str(whole.span), detail.steps, len(labels))]
    if whole.before.win is not None:
        running.append(_running_total(str(whole.span_before), detail.steps_before, len(labels)))
    estimated = [ESTIMATED in step.total.bases for step in detail.steps]
    each = [
        charts.Series(
            _series_name(name.title(), detail.steps),
            [getattr(s.total, name) for s in detail.steps],
            estimated,
        )
        for name in ("win", "drop")
    ]
    first = f"Win so far, {detail.currency}"
    second = f"Win and drop by {'day' if kind == MONTH else 'month'}, {detail.currency}"
    height = 150 if paper else 220
    return [
        (first, charts.lines(first, labels, running, scale=scale, height=height, paper=paper)),
        (
            second,
            charts.bars(second, labels[: len(detail.steps)], each, scale=scale, height=height, paper=paper),
        ),
    ]


def _running_total(name: str, steps: Sequence[Step], length: int) -> charts.Series:
    """A day with no play carries the total on. One that is wholly pending is a gap."""
    totals = accumulate(step.total.win or 0 for step in steps)
    begun = accumulate((bool(step.total) for step in steps), max)
    values = [
        total if has_begun and (step.total.win is not None or not step.total) else None
        for step, total, has_begun in zip(steps, totals, begun, strict=True)
    ]
    estimated = [ESTIMATED in step.total.bases for step in steps]
    return charts.Series(_series_name(name, steps), values + [None] * (length - len(values)), estimated)


def _series_name(name: str, steps: Sequence[Step]) -> str:
    bases = {basis for step in steps for basis in step.total.bases}
    return name if IMPORTED not in bases else f"{name} ({'partly ' * (len(bases) > 1)}imported)"
