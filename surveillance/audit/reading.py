"""Opening an uploaded log, within limits that suit a server which the tables are using."""

from dataclasses import replace
from io import BytesIO
from typing import Any

from casino.house.models import House
from casino.refusals import Invalid
from casino.rounds import BOUNDS, Audit, Choose, Unusable
from casino.rules.money import NUMBER_FORMATS
from surveillance.audit.models import RoundLog

MEGABYTE = 2**20
# With its form around it, this is still less than the most that `pitbook serve` takes in one request.
MOST_MEGABYTES = 9
MOST_BYTES = MOST_MEGABYTES * MEGABYTE
TOO_BIG = (
    f"The file is larger than {MOST_MEGABYTES} MB. Split it by table or by day, "
    "or audit it with the command pitbook audit."
)
UPLOAD_BOUNDS = replace(BOUNDS, file_bytes=MOST_BYTES, unpacked_bytes=150 * MEGABYTE, workbook_seconds=45)


def open_log(content: bytes, rules: Choose, *, date_order: str = "", **options: Any) -> Audit:
    day_first = date_order == RoundLog.DateOrder.DAY_FIRST if date_order else None
    _, mark = NUMBER_FORMATS[House.get().number_format]
    return Audit(
        BytesIO(content), rules, usual_mark=mark, day_first=day_first, bounds=UPLOAD_BOUNDS, **options
    )


def columns_of(content: bytes) -> set[str]:
    """Which of a round log's columns it has. Anything that is no round log is refused."""
    if len(content) > MOST_BYTES:
        raise Invalid(TOO_BIG, field="file")
    try:
        with open_log(content, _no_round_is_read) as audit:
            return set(audit.columns)
    except Unusable as error:
        raise Invalid(str(error), field="file") from error


def _no_round_is_read(*_: object) -> Any:
    raise AssertionError("Only the header is wanted.")
