"""What all charts share: the axes, the key, and the figures in words for whoever cannot see them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from casino.house.models import Currency, House
from casino.rules.money import NUMBER_FORMATS

Value = float | None
# WeasyPrint applies no stylesheet inside an SVG, so paper's colours are attributes, which pages override.
MUTED, GRID = "#505a55", "#dfe2dd"
GUTTER, TOP, FOOT, PAPER_WIDTH, MOST_LABELS = 48, 8, 22, 688, 12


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


def tag(name: str, inside: object = "", /, **attributes: object) -> SafeString:
    """An element. `inside` and the attributes are escaped, unless they are marked safe."""
    pairs = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items())
    return format_html("<{0}{1}>{2}</{0}>", name, format_html_join("", ' {}="{}"', pairs), inside)


def joined(parts: Iterable[object]) -> SafeString:
    return format_html_join("", "{}", ((part,) for part in parts))


class Frame:
    """On a page x is a percentage, so that a chart fills any width while its text keeps its size."""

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
        drawn = joined([*self._grid(), *marks, *self._labels(), *([] if self.paper else self._tips())])
        size: dict[str, object] = {"width": "100%", "height": self.height}
        if self.paper:
            size |= {"width": PAPER_WIDTH, "viewBox": f"-{GUTTER} 0 {PAPER_WIDTH} {self.height}"}
        svg = tag("svg", drawn, role="img", aria_label=title, font_size=10, **size)
        keys = joined(tag("span", joined([_swatch(swatch), " ", name, " \u2003"])) for swatch, name in key)
        caption = tag("figcaption", keys, class_="note") if key else ""
        if self.paper:
            return tag("figure", joined([svg, caption]), style="margin: 0; break-inside: avoid")
        return tag(
            "figure", joined([tag("div", svg, class_="plot"), caption, self._table(title)]), class_="chart"
        )

    def _grid(self) -> Iterable[str]:
        for value in self.ticks:
            y, end = self.y(value), self.x(max(len(self.labels), 1))
            kind, colour = ("grid-line", GRID) if value else ("zero", MUTED)
            yield tag("line", x1=0, x2=end, y1=y, y2=y, class_=kind, stroke=colour)
            yield _text(self.scale.tick(value), x=-6, y=round(y + 4, 1), text_anchor="end")

    def _labels(self) -> Iterable[str]:
        every = math.ceil(len(self.labels) / MOST_LABELS) or 1
        for shown, index in enumerate(range(0, len(self.labels), every)):
            label = self.labels[index]
            yield _text(
                label if len(label) <= 10 else f"{label[:9]}…",
                x=self.x(index + 0.5),
                y=self.height - 5,
                text_anchor="middle",
                class_="spare" if shown % 2 and len(self.labels) > 5 else "",
            )

    def _said(self, series: Series, index: int) -> str:
        value = series.values[index]
        if value is None:
            return "not known"
        return self.scale.show(value) + (" (estimated)" if series.is_estimated(index) else "")

    def _tips(self) -> Iterable[str]:
        for index, label in enumerate(self.labels):
            said = "\n".join([label, *(f"{each.name}: {self._said(each, index)}" for each in self.series)])
            room = {"x": self.x(index), "width": self.x(1), "height": self.height - FOOT}
            yield tag("rect", tag("title", said), class_="tip", fill="none", **room)

    def _table(self, title: str) -> SafeString:
        head = tag("tr", joined([tag("td"), *(tag("th", each.name, scope="col") for each in self.series)]))
        rows = (
            joined(
                [tag("th", label, scope="row"), *(tag("td", self._said(one, index)) for one in self.series)]
            )
            for index, label in enumerate(self.labels)
        )
        table = tag("table", joined([tag("caption", title), head, *(tag("tr", row) for row in rows)]))
        return tag("div", table, class_="visually-hidden")


def _text(words: str, **attributes: object) -> SafeString:
    return tag("text", words, fill=MUTED, font_family="Liberation Sans, Arial, sans-serif", **attributes)


def _swatch(mark: str) -> SafeString:
    return tag("svg", mark, width=22, height=10, aria_hidden="true")
