"""The charts of a month or a year."""

from collections.abc import Sequence
from itertools import accumulate

from floats.results.queries.days import ESTIMATED
from office import charts
from office.analysis.overview import MONTH, Detail, Step
from office.reports.figures import IMPORTED


def drawn(detail: Detail, kind: str, *, paper: bool = False) -> list[tuple[str, str]]:
    """Each with its heading."""
    whole, scale = detail.whole, charts.Scale.money(detail.currency)
    if whole.now.win is None:
        return []
    longer = max(detail.steps, detail.steps_before, key=len)
    labels = [str(step.span.since.day) if kind == MONTH else f"{step.span.since:%b}" for step in longer]
    running = [_running(str(whole.span), detail.steps, len(labels))]
    if whole.before.win is not None:
        running.append(_running(str(whole.span_before), detail.steps_before, len(labels)))
    estimated = [ESTIMATED in step.total.bases for step in detail.steps]
    each = [
        charts.Series(
            _named(name.title(), detail.steps), [getattr(s.total, name) for s in detail.steps], estimated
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


def _running(name: str, steps: Sequence[Step], length: int) -> charts.Series:
    """A day with no play carries the total on. One that is wholly pending is a gap."""
    totals = accumulate(step.total.win or 0 for step in steps)
    begun = accumulate((bool(step.total) for step in steps), max)
    values = [
        total if has_begun and (step.total.win is not None or not step.total) else None
        for step, total, has_begun in zip(steps, totals, begun, strict=True)
    ]
    estimated = [ESTIMATED in step.total.bases for step in steps]
    return charts.Series(_named(name, steps), values + [None] * (length - len(values)), estimated)


def _named(name: str, steps: Sequence[Step]) -> str:
    bases = {basis for step in steps for basis in step.total.bases}
    return name if IMPORTED not in bases else f"{name} ({'partly ' * (len(bases) > 1)}imported)"
