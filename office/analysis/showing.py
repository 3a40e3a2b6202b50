"""Sums as the cells of a page or of paper. On a page each is a link to what it is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.html import format_html

from casino.house.models import Currency
from casino.web.templatetags.figures import percent
from floats.results.queries.days import ESTIMATED, PENDING
from office.analysis.overview import Compared, Detail, Step
from office.reports.figures import IMPORTED, Span, Sum

MEASURES = {"win": "Win", "drop": "Drop", "hold": "Hold"}
MARKS = {ESTIMATED: "*", PENDING: "†", IMPORTED: "‡"}
_MEANINGS = {ESTIMATED: "estimated", PENDING: "leaves out what is pending", IMPORTED: "imported"}


@dataclass(frozen=True)
class Writer:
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
        if marked:
            meaning = ", ".join(_MEANINGS[basis] for basis in marked)
            marks = "".join(MARKS[basis] for basis in marked)
            shown = format_html('{}<abbr class="mark" title="{}">{}</abbr>', shown, meaning, marks)
        return shown if self.paper else format_html('<a href="{}">{}</a>', link, shown)

    def three(self, total: Sum, link: str) -> list[str]:
        return [self.figure(total, measure, link) for measure in ("drop", "win", "hold")]

    def line(self, line: Compared) -> dict[str, Any]:
        change = line.change
        return {
            "line": line,
            "now": self.three(line.now, self.behind(line.span, line.where)),
            "before": self.three(line.before, self.behind(line.span_before, line.where)),
            "change": "–" if change is None else f"{'+' * (change > 0)}{self.currency.show(change)}",
            "tone": "up" if change and change > 0 else "down" if change else "",
        }

    def parts(self, line: Compared) -> list[dict[str, Any]]:
        """The counted, estimated, imported and pending results, each apart."""
        return [
            {
                "part": part,
                "cells": self.three(
                    Sum.of([part]), self.behind(line.span, {**line.where, "basis": part.basis})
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
            "foot": [self.figure(t.now, measure, self.behind(t.span, t.where)) for t in foot],
            "total": self.figure(
                detail.whole.now, measure, self.behind(detail.whole.span, detail.whole.where)
            ),
        }

    def behind(self, span: Span, where: Mapping[str, str]) -> str:
        return f"{self._results_page}?{urlencode({'since': span.since, 'until': span.until, **where})}"

    @cached_property
    def _results_page(self) -> str:
        return reverse("daily-results")

    @cached_property
    def _registers(self) -> str:
        return reverse("registers")

    def _step(self, step: Step, measure: str, tables: Sequence[str]) -> dict[str, Any]:
        span, where, cells = step.span, {"currency": self.currency.code}, []
        for name in tables:
            if not (total := step.tables.get(name)):
                cells.append("–")
            elif span.since == span.until and IMPORTED not in total.bases:
                forms = f"{self._registers}?{urlencode({'day': span.since, 'table': name})}"
                cells.append(self.figure(total, measure, forms))
            else:
                cells.append(self.figure(total, measure, self.behind(span, {**where, "table": name})))
        return {
            "step": step,
            "cells": cells,
            "total": self.figure(step.total, measure, self.behind(span, where)),
        }
