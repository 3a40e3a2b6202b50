"""The list on one sheet. It goes on the staff room's wall, so it gives no reasons."""

from dataclasses import replace

from casino.house.models import House
from casino.planner import Job
from casino.records import journal
from casino.web.pdf import Printout
from tables.breaks.grid import Box, Grid
from tables.breaks.night import Night

# The height left for rows on the shorter of A4 and Letter, and the least and most that a row takes, in mm.
ACROSS, UPRIGHT = 150, 218
LOWEST, TALLEST = 2.7, 8.0
NAMES_WIDTH = 32
# The width of a bold capital in mm, for each point of its size.
LETTER = 0.24


def printout(night: Night) -> Printout:
    grid = Grid(night, with_reasons=False)
    rows = [row for row in grid.by_staff if any(box.face.label for box in row.boxes)] or grid.by_staff
    count = len(rows) + len({row.group for row in rows})
    is_upright = count * (LOWEST + 0.5) > ACROSS
    height = max(min((UPRIGHT if is_upright else ACROSS) / max(count, 1), TALLEST), LOWEST)
    width = ((190 if is_upright else 259) - NAMES_WIDTH) / len(grid.slots)
    size = min(height * 2, width * 1.1, 8)
    context = {
        "night": night,
        "grid": grid,
        "rows": [replace(row, boxes=[_fitted(box, width, size) for box in row.joined]) for row in rows],
        "is_crowded": width < 9,
        "turn": "portrait" if is_upright else "landscape",
        "height": f"{height - 0.2:.2f}",
        "name_size": f"{min(height * 2, 8):.1f}",
        "size": f"{size:.1f}",
        "time_size": f"{min(width * 1.05, 7):.1f}",
    }
    return Printout("breaks/paper.html", House.get(), f"Break list, {night.span}", journal.anchor(), context)


def _fitted(box: Box, width: float, size: float) -> Box:
    """An inspector's tables, where they do not all fit, go by the first of them."""
    first, _, rest = box.face.label.partition(" ")
    if box.face.kind != Job.INSPECTOR or not rest or len(box.face.label) * size * LETTER <= box.width * width:
        return box
    return replace(box, face=replace(box.face, label=f"{first}+"))
