"""The three charts. Series differ in dash or shade as well as in colour, for black-and-white printers."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from django.utils.safestring import SafeString

from office.charts.frame import Frame, Scale, Series, Value, joined, tag

COLOURS = ("#0f664c", "#8a928d", "#1d568f", "#a86b00", "#7b3f98", "#ab2424")
DASHES = ("none", "6 4", "2 3", "10 3 2 3", "12 4", "1 5")
LOSS, BAND = "#ab2424", "#d9e6f4"
PLAIN = Scale()
# Beyond this many values, dots would run together.
MOST_DOTS = 40


def lines(
    title: str,
    labels: Sequence[str],
    series: Sequence[Series],
    *,
    scale: Scale = PLAIN,
    height: int = 220,
    paper: bool = False,
) -> SafeString:
    """`title` is read out, not drawn: put a heading above the chart."""
    frame = Frame(labels, series, scale, height, paper)
    marks = [_line(frame, each, number) for number, each in enumerate(series)]
    key = [(_line_key(number), each.name) for number, each in enumerate(series)]
    return frame.figure(title, reversed(marks), [*key, *_estimate_key(series, "circle", cx=11, cy=5, r=3)])


def bars(
    title: str,
    labels: Sequence[str],
    series: Sequence[Series],
    *,
    scale: Scale = PLAIN,
    height: int = 220,
    paper: bool = False,
) -> SafeString:
    """Several series stand side by side. A lone series shows its losses in red."""
    frame = Frame(labels, series, scale, height, paper)
    marks = [bar for number, each in enumerate(series) for bar in _bars(frame, each, number)]
    patch: dict[str, Any] = {"x": 6, "y": 1, "width": 10, "height": 8}
    key = [(tag("rect", **patch, **_paint(number)), each.name) for number, each in enumerate(series)]
    return frame.figure(title, marks, [*key, *_estimate_key(series, "rect", **patch)])


def band(
    title: str,
    labels: Sequence[str],
    *,
    actual: Series,
    expected: Series,
    low: Sequence[Value],
    high: Sequence[Value],
    name: str,
    scale: Scale = PLAIN,
    height: int = 220,
    paper: bool = False,
) -> SafeString:
    """A line against what was expected, over a shaded band called `name`."""
    edges = [Series(f"{name}, from", low), Series(f"{name}, to", high)]
    frame = Frame(labels, [actual, expected, *edges], scale, height, paper)
    marks = [_shade(frame, low, high), _line(frame, expected, 1, dots=False), _line(frame, actual, 0)]
    key = [
        (_line_key(0), actual.name),
        (_line_key(1), expected.name),
        (tag("rect", width=22, height=10, class_="band", fill=BAND), name),
    ]
    return frame.figure(title, marks, [*key, *_estimate_key([actual], "circle", cx=11, cy=5, r=3)])


def _paint(number: int, *, hollow: bool = False, loss: bool = False) -> dict[str, Any]:
    number %= len(COLOURS)
    colour = LOSS if loss else COLOURS[number]
    kind = f"{'loss' if loss else f's{number}'} {'hollow' if hollow else 'solid'}"
    return {"class_": kind, "fill": "#ffffff" if hollow else colour, "stroke": colour}


def _stroke(number: int) -> dict[str, Any]:
    return {**_paint(number), "stroke_width": 2, "stroke_dasharray": DASHES[number % len(DASHES)]}


def _line_key(number: int) -> SafeString:
    return tag("line", x1=0, x2=22, y1=5, y2=5, **_stroke(number))


def _estimate_key(series: Sequence[Series], shape: str, **size: Any) -> list[tuple[str, str]]:
    needed = any(any(each.estimated) for each in series)
    return [(tag(shape, **size, **_paint(0, hollow=True)), "Estimated")] if needed else []


def _line(frame: Frame, series: Series, number: int, *, dots: bool = True) -> SafeString:
    at = {n: (frame.x(n + 0.5), frame.y(value)) for n, value in enumerate(series.values) if value is not None}
    parts = [
        tag("line", x1=at[a][0], y1=at[a][1], x2=at[b][0], y2=at[b][1], **_stroke(number))
        for a, b in pairwise(at)
        if b == a + 1
    ]
    for index, (x, y) in at.items():
        hollow, alone = series.is_estimated(index), index - 1 not in at and index + 1 not in at
        if hollow or alone or (dots and not number and len(at) <= MOST_DOTS):
            parts.append(tag("circle", cx=x, cy=y, r=3 if hollow else 2.5, **_paint(number, hollow=hollow)))
    return joined(parts)


def _bars(frame: Frame, series: Series, number: int) -> Iterator[SafeString]:
    together = min(0.72, len(frame.labels) / 12)
    width = together / len(frame.series)
    for index, value in enumerate(series.values):
        if value is not None:
            top, bottom = sorted((frame.y(value), frame.y(0)))
            yield tag(
                "rect",
                x=frame.x(index + (1 - together) / 2 + number * width),
                y=top,
                width=frame.x(width * 0.88),
                height=max(round(bottom - top, 1), 1),
                **_paint(
                    number, hollow=series.is_estimated(index), loss=value < 0 and len(frame.series) == 1
                ),
            )


def _shade(frame: Frame, low: Sequence[Value], high: Sequence[Value]) -> SafeString:
    spans = [
        None if least is None or most is None else (index + 0.5, frame.y(least), frame.y(most))
        for index, (least, most) in enumerate(zip(low, high, strict=True))
    ]
    shapes = []
    for known, found in groupby(spans, key=bool):
        run = [span for span in found if span]
        if known:
            # Drawn out to the edges of its slots, or one value alone would have no width.
            run = [(run[0][0] - 0.5, *run[0][1:]), *run, (run[-1][0] + 0.5, *run[-1][1:])]
            outline = [*((x, y) for x, y, _ in run), *((x, y) for x, _, y in reversed(run))]
            points = " ".join(f"{frame.across(x)},{y}" for x, y in outline)
            shapes.append(tag("polygon", points=points, class_="band", fill=BAND, fill_opacity=0.75))
    if frame.paper:
        return joined(shapes)
    # A polygon takes no percentages, so it is stretched instead.
    return tag("svg", joined(shapes), viewBox=f"0 0 100 {frame.height}", preserveAspectRatio="none")
