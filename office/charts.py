"""Line, bar and band charts as inline SVG, for pages and for paper.

A page links `css/charts.css`, which gives them its theme. Paper passes `paper=True`, and needs nothing else.
Series differ in dash or shade as well as in colour, for black-and-white printers.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any, Self

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from casino.house.models import Currency, House
from casino.rules.money import NUMBER_FORMATS

Value = float | None

# WeasyPrint applies no stylesheet inside an SVG, so paper's colours are attributes, which pages override.
MUTED, GRID = "#505a55", "#dfe2dd"
COLOURS = ("#0f664c", "#8a928d", "#1d568f", "#a86b00", "#7b3f98", "#ab2424")
DASHES = ("none", "6 4", "2 3", "10 3 2 3", "12 4", "1 5")
LOSS, BAND = "#ab2424", "#d9e6f4"
GUTTER, TOP, FOOT, PAPER_WIDTH, MAX_LABELS = 48, 8, 22, 688, 12
# Beyond this many values, dots would run together.
MAX_DOTS = 40


@dataclass(frozen=True)
class Series:
    """One value for each label. None is unknown, and leaves a gap. `estimated` values are drawn hollow."""

    name: str
    values: Sequence[Value]
    estimated: Sequence[bool] = ()

    def is_estimated(self, index: int) -> bool:
        return index < len(self.estimated) and self.estimated[index]


@dataclass(frozen=True)
class Scale:
    """How values are written: in full by `show`, and on the axis in multiples of `unit`."""

    show: Callable[[Any], str] = "{:,}".format
    unit: int = 1
    mark: str = "."

    @classmethod
    def money(cls, currency: Currency) -> Self:
        """For minor units."""
        _, mark = NUMBER_FORMATS[House.get().number_format]
        return cls(lambda minor: currency.show(round(minor)), 10**currency.decimals, mark)

    def tick(self, value: int) -> str:
        whole = Decimal(value) / self.unit
        size, letter = next(
            (
                each
                for each in ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "K"))
                if abs(whole) >= each[0]
            ),
            (1, ""),
        )
        return f"{(whole / size).normalize():f}{letter}".replace("-", "−").replace(".", self.mark)


PLAIN_SCALE = Scale()


def lines(
    title: str,
    labels: Sequence[str],
    series: Sequence[Series],
    *,
    scale: Scale = PLAIN_SCALE,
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
    scale: Scale = PLAIN_SCALE,
    height: int = 220,
    paper: bool = False,
) -> SafeString:
    """Several series stand side by side. A lone series shows its losses in red."""
    frame = Frame(labels, series, scale, height, paper)
    marks = [bar for number, each in enumerate(series) for bar in _bars(frame, each, number)]
    patch: dict[str, Any] = {"x": 6, "y": 1, "width": 10, "height": 8}
    key = [(_tag("rect", **patch, **_paint(number)), each.name) for number, each in enumerate(series)]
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
    scale: Scale = PLAIN_SCALE,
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
        (_tag("rect", width=22, height=10, class_="band", fill=BAND), name),
    ]
    return frame.figure(title, marks, [*key, *_estimate_key([actual], "circle", cx=11, cy=5, r=3)])


def ticks(values: Iterable[Value], least_step: int = 1) -> range:
    """Round figures that take in zero and every value, but for a slight loss."""
    known = [0, *(value for value in values if value is not None)]
    low, high = min(known), max(known)
    wanted = max((high - low) / 5, least_step)
    power = 10 ** math.floor(math.log10(wanted))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= wanted)
    # A value just under zero needs a little room, and not a whole step.
    first = 0 if low > -step / 2 else math.floor(low / step) * step
    return range(first, max(math.ceil(high / step) * step, first + step) + 1, step)


class Frame:
    """What all charts share: the axes, the key, and a table of the figures for screen readers.

    On a page x is a percentage, so that a chart fills any width while its text keeps its size.
    """

    def __init__(
        self, labels: Sequence[str], series: Sequence[Series], scale: Scale, height: int, paper: bool
    ) -> None:
        if any(len(each.values) != len(labels) for each in series):
            raise ValueError("Each series needs one value for each label.")
        self.labels, self.series, self.scale, self.height, self.paper = labels, series, scale, height, paper
        values = [value for each in series for value in each.values if value is not None]
        self.ticks = ticks(values, scale.unit)
        self.low = min([self.ticks[0], *values])
        self.span = PAPER_WIDTH - GUTTER if paper else 100

    def across(self, slots: float) -> float:
        return round(slots / max(len(self.labels), 1) * self.span, 2)

    def x(self, slots: float) -> str:
        """Label `n` has the room from `n` to `n + 1`."""
        return f"{self.across(slots)}{'' if self.paper else '%'}"

    def y(self, value: float) -> float:
        low, high = self.low, self.ticks[-1]
        return round(TOP + (high - value) / (high - low) * (self.height - TOP - FOOT), 1)

    def figure(self, title: str, marks: Iterable[str], key: Sequence[tuple[str, str]]) -> SafeString:
        drawn = _joined([*self._grid(), *marks, *self._labels(), *([] if self.paper else self._tips())])
        size: dict[str, object] = {"width": "100%", "height": self.height}
        if self.paper:
            size |= {"width": PAPER_WIDTH, "viewBox": f"-{GUTTER} 0 {PAPER_WIDTH} {self.height}"}
        svg = _tag("svg", drawn, role="img", aria_label=title, font_size=10, **size)
        keys = _joined(_tag("span", _joined([_swatch(swatch), " ", name, " \u2003"])) for swatch, name in key)
        caption = _tag("figcaption", keys, class_="note") if key else ""
        if self.paper:
            return _tag("figure", _joined([svg, caption]), style="margin: 0; break-inside: avoid")
        return _tag(
            "figure", _joined([_tag("div", svg, class_="plot"), caption, self._table(title)]), class_="chart"
        )

    def _grid(self) -> Iterable[str]:
        for value in self.ticks:
            y, end = self.y(value), self.x(max(len(self.labels), 1))
            kind, colour = ("grid-line", GRID) if value else ("zero", MUTED)
            yield _tag("line", x1=0, x2=end, y1=y, y2=y, class_=kind, stroke=colour)
            yield _text(self.scale.tick(value), x=-6, y=round(y + 4, 1), text_anchor="end")

    def _labels(self) -> Iterable[str]:
        every = math.ceil(len(self.labels) / MAX_LABELS) or 1
        for shown, index in enumerate(range(0, len(self.labels), every)):
            label = self.labels[index]
            yield _text(
                label if len(label) <= 10 else f"{label[:9]}…",
                x=self.x(index + 0.5),
                y=self.height - 5,
                text_anchor="middle",
                class_="spare" if shown % 2 and len(self.labels) > 5 else "",
            )

    def _value_text(self, series: Series, index: int) -> str:
        value = series.values[index]
        if value is None:
            return "not known"
        return self.scale.show(value) + (" (estimated)" if series.is_estimated(index) else "")

    def _tips(self) -> Iterable[str]:
        for index, label in enumerate(self.labels):
            text = "\n".join(
                [label, *(f"{each.name}: {self._value_text(each, index)}" for each in self.series)]
            )
            room = {"x": self.x(index), "width": self.x(1), "height": self.height - FOOT}
            yield _tag("rect", _tag("title", text), class_="tip", fill="none", **room)

    def _table(self, title: str) -> SafeString:
        head = _tag(
            "tr", _joined([_tag("td"), *(_tag("th", each.name, scope="col") for each in self.series)])
        )
        rows = (
            _joined(
                [
                    _tag("th", label, scope="row"),
                    *(_tag("td", self._value_text(one, index)) for one in self.series),
                ]
            )
            for index, label in enumerate(self.labels)
        )
        table = _tag("table", _joined([_tag("caption", title), head, *(_tag("tr", row) for row in rows)]))
        return _tag("div", table, class_="visually-hidden")


def _paint(number: int, *, hollow: bool = False, loss: bool = False) -> dict[str, Any]:
    number %= len(COLOURS)
    colour = LOSS if loss else COLOURS[number]
    kind = f"{'loss' if loss else f's{number}'} {'hollow' if hollow else 'solid'}"
    return {"class_": kind, "fill": "#ffffff" if hollow else colour, "stroke": colour}


def _stroke(number: int) -> dict[str, Any]:
    return {**_paint(number), "stroke_width": 2, "stroke_dasharray": DASHES[number % len(DASHES)]}


def _line_key(number: int) -> SafeString:
    return _tag("line", x1=0, x2=22, y1=5, y2=5, **_stroke(number))


def _estimate_key(series: Sequence[Series], shape: str, **size: Any) -> list[tuple[str, str]]:
    needed = any(any(each.estimated) for each in series)
    return [(_tag(shape, **size, **_paint(0, hollow=True)), "Estimated")] if needed else []


def _line(frame: Frame, series: Series, number: int, *, dots: bool = True) -> SafeString:
    at = {n: (frame.x(n + 0.5), frame.y(value)) for n, value in enumerate(series.values) if value is not None}
    parts = [
        _tag("line", x1=at[a][0], y1=at[a][1], x2=at[b][0], y2=at[b][1], **_stroke(number))
        for a, b in pairwise(at)
        if b == a + 1
    ]
    for index, (x, y) in at.items():
        hollow, alone = series.is_estimated(index), index - 1 not in at and index + 1 not in at
        if hollow or alone or (dots and not number and len(at) <= MAX_DOTS):
            parts.append(_tag("circle", cx=x, cy=y, r=3 if hollow else 2.5, **_paint(number, hollow=hollow)))
    return _joined(parts)


def _bars(frame: Frame, series: Series, number: int) -> Iterator[SafeString]:
    together = min(0.72, len(frame.labels) / 12)
    width = together / len(frame.series)
    for index, value in enumerate(series.values):
        if value is not None:
            top, bottom = sorted((frame.y(value), frame.y(0)))
            yield _tag(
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
            shapes.append(_tag("polygon", points=points, class_="band", fill=BAND, fill_opacity=0.75))
    if frame.paper:
        return _joined(shapes)
    # A polygon takes no percentages, so it is stretched instead.
    return _tag("svg", _joined(shapes), viewBox=f"0 0 100 {frame.height}", preserveAspectRatio="none")


def _text(words: str, **attributes: object) -> SafeString:
    return _tag("text", words, fill=MUTED, font_family="Liberation Sans, Arial, sans-serif", **attributes)


def _swatch(mark: str) -> SafeString:
    return _tag("svg", mark, width=22, height=10, aria_hidden="true")


def _tag(name: str, inside: object = "", /, **attributes: object) -> SafeString:
    """An element. `inside` and the attributes are escaped, unless they are marked safe."""
    pairs = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items())
    return format_html("<{0}{1}>{2}</{0}>", name, format_html_join("", ' {}="{}"', pairs), inside)


def _joined(parts: Iterable[object]) -> SafeString:
    return format_html_join("", "{}", ((part,) for part in parts))
