"""The list on one sheet. It goes on the staff room's wall, so it gives no reasons."""

from dataclasses import replace

from casino.house.models import House
from casino.records import journal
from casino.web.pdf import Printout
from tables.breaks.grid import Grid, GridCell
from tables.breaks.queries.schedules import Schedule

# The height left for rows on the shorter of A4 and Letter, and the least and most that a row takes, in mm.
LANDSCAPE_HEIGHT, PORTRAIT_HEIGHT = 150, 218
LOWEST_ROW, TALLEST_ROW = 2.7, 8.0
NAMES_WIDTH = 32
# The width of a bold capital in mm, for each point of its size.
CAPITAL_WIDTH = 0.24


def printout(schedule: Schedule) -> Printout:
    grid = Grid(schedule, with_reasons=False)
    rows = [row for row in grid.by_staff if any(cell.badge.label for cell in row.cells)] or grid.by_staff
    count = len(rows) + len({row.group for row in rows})
    is_portrait = count * (LOWEST_ROW + 0.5) > LANDSCAPE_HEIGHT
    room = PORTRAIT_HEIGHT if is_portrait else LANDSCAPE_HEIGHT
    height = max(min(room / max(count, 1), TALLEST_ROW), LOWEST_ROW)
    width = ((190 if is_portrait else 259) - NAMES_WIDTH) / len(grid.slots)
    size = min(height * 2, width * 1.1, 8)
    context = {
        "schedule": schedule,
        "grid": grid,
        "rows": [replace(row, cells=[_fitted(cell, width, size) for cell in row.joined]) for row in rows],
        "is_crowded": width < 9,
        "orientation": "portrait" if is_portrait else "landscape",
        "height": f"{height - 0.2:.2f}",
        "name_size": f"{min(height * 2, 8):.1f}",
        "size": f"{size:.1f}",
        "time_size": f"{min(width * 1.05, 7):.1f}",
    }
    return Printout(
        "breaks/paper.html", House.get(), f"Break list, {schedule.span}", journal.anchor(), context
    )


def _fitted(cell: GridCell, width: float, size: float) -> GridCell:
    """An inspector's tables that do not all fit are shown as the first of them and a plus."""
    badge = cell.badge
    if len(badge.tables) < 2 or len(badge.label) * size * CAPITAL_WIDTH <= cell.width * width:
        return cell
    return replace(cell, badge=replace(badge, label=f"{badge.tables[0]}+"))
