from xml.etree import ElementTree

import pytest

from office import charts
from office.charts import ticks

HOURS = ["20:00", "21:00", "22:00", "23:00", "00:00"]
WIN = charts.Series("Win", [100, -50, None, 200, 300], estimated=[False] * 4 + [True])


def plotted(figure, shape, kind):
    svg = next(ElementTree.fromstring(figure).iter("svg"))
    return [mark for mark in svg.iter(shape) if kind in mark.get("class", "").split()]


def test_a_line_is_broken_where_a_value_is_unknown():
    figure = charts.lines("Win", HOURS, [WIN])
    joins = [(line.get("x1"), line.get("x2")) for line in plotted(figure, "line", "s0")]
    assert joins == [("10.0%", "30.0%"), ("70.0%", "90.0%")]
    assert "<td>not known</td>" in figure


def test_bars_are_in_proportion_and_an_estimate_is_hollow():
    figure = charts.bars("Win", HOURS, [WIN])
    heights = [float(bar.get("height")) for bar in plotted(figure, "rect", "s0")]
    assert [round(height / heights[0]) for height in heights] == [1, 2, 3]
    assert len(plotted(figure, "rect", "loss")) == len(plotted(figure, "rect", "hollow")) == 1
    assert "300 (estimated)" in figure


def test_a_band_is_broken_where_it_is_unknown():
    figure = charts.band("Luck", HOURS, actual=WIN, expected=WIN, low=WIN.values, high=[400] * 5, name="Band")
    assert len(plotted(figure, "polygon", "band")) == 2


@pytest.mark.parametrize("paper", [False, True])
def test_typed_text_stays_text(paper):
    typed = '<b a="1">&'
    figure = charts.bars(typed, [typed], [charts.Series(typed, [1])], paper=paper)
    assert "<b " not in figure
    assert typed in "".join(ElementTree.fromstring(figure).itertext())


@pytest.mark.parametrize("values", [[], [None], [0], [7], [-3, 10**15], [-999, -1], [0.2]])
def test_the_axis_takes_in_zero_and_every_value(values):
    axis = ticks(values)
    assert 2 <= len(axis) <= 8
    assert all(axis[0] - axis.step / 2 < value <= axis[-1] for value in [0, *values] if value is not None)


def test_a_slight_loss_stays_above_the_labels():
    (bar,) = plotted(charts.bars("Win", HOURS[:2], [charts.Series("Win", [1000, -90])]), "rect", "loss")
    assert float(bar.get("y")) + float(bar.get("height")) == pytest.approx(220 - 22, abs=0.2)


def test_the_axis_is_written_in_whole_units():
    scale = charts.Scale(unit=100, mark=",")
    assert [scale.tick(v) for v in (0, 50_000, -150_000, 2 * 10**8)] == ["0", "500", "−1,5K", "2M"]
