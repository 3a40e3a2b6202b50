"""Line, bar and band charts as inline SVG, for pages and for paper.

A page links `css/charts.css`, which gives them its theme. Paper passes `paper=True`, and needs nothing else.
"""

from office.charts.frame import Scale, Series
from office.charts.kinds import band, bars, lines

__all__ = ["Scale", "Series", "band", "bars", "lines"]
