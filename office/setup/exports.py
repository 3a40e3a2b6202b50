"""Staff badges. Their codes hold the staff number and nothing else, so a badge is no secret."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import segno

from casino import code128
from casino.house.models import House, Staff
from casino.refusals import Refused
from casino.web.pdf import Printout

ACROSS, DOWN = 2, 4
# A bank card (ISO/IEC 7810 ID-1), in millimetres.
WIDTH, HEIGHT = 85.6, 53.98
# A module is a whole number of a 300 dpi printer's dots: five if there is room, and never under three.
DOT, ROOM = 25.4 / 300, WIDTH - 4


def badges_printout(people: Sequence[Staff]) -> Printout:
    badges = [_badge(person) for person in people if person.active]
    if not badges:
        raise Refused("There is no badge to print. Badges are only for those who work here now.")
    on_a_sheet = ACROSS * DOWN
    sheets = [_sheet(badges[first : first + on_a_sheet]) for first in range(0, len(badges), on_a_sheet)]
    context = {"sheets": sheets, "width": WIDTH, "height": HEIGHT, "sheet_width": ACROSS * WIDTH}
    return Printout("setup/paper/badges.html", House.get(), "Staff badges", "", context)


def _sheet(badges: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Badges touch, so that one cut serves two. The marks for the cuts are in the margins."""
    rows = -(-len(badges) // ACROSS)
    return {
        "badges": [(n % ACROSS * WIDTH, n // ACROSS * HEIGHT, badge) for n, badge in enumerate(badges)],
        "height": rows * HEIGHT,
        "cuts_down": [n * WIDTH for n in range(ACROSS + 1)],
        "cuts_across": [n * HEIGHT for n in range(rows + 1)],
    }


def _badge(person: Staff) -> dict[str, Any]:
    widths = code128.widths(person.number)
    modules = sum(widths)
    module = min(int(ROOM / (modules + 2 * code128.QUIET_ZONE) / DOT), 5) * DOT
    bars = list(zip(accumulate(widths, initial=0), widths, strict=False))[::2]
    return {
        "person": person,
        # A Micro QR code, which segno would otherwise choose, is beyond most scanners.
        "qr_code": segno.make_qr(person.number, error="q").svg_data_uri(border=0),
        "bars": "".join(f"M{start} 0h{width}v1h-{width}z" for start, width in bars),
        "modules": modules,
        "barcode_width": modules * module,
    }
