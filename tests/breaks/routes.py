from datetime import timedelta

from django.utils import timezone

from casino.records.operations import OperationContext
from tables.breaks import operations
from tables.breaks.queries.proposals import PlanOptions
from tests.whole.roles import CH, DE, DESK, IN, LEADERS, MANAGERS, OVERSIGHT, PB, RESULTS

READERS = OVERSIGHT | {PB, IN, DE, CH}

SUBMISSIONS = [
    ("break-cell", "break-list/cells", LEADERS),
    ("break-lock", "break-list/locks", LEADERS),
    ("break-plan", "break-list/plans", LEADERS),
    ("break-undo", "break-list/undoings", LEADERS),
    ("break-table", "break-list/tables", LEADERS),
    ("break-rules", "setup/break-rules", MANAGERS),
]
PAGES = {
    "/breaks/": READERS,
    "/breaks/wall/": READERS,
    "/breaks/sheet.pdf": READERS,
    "/breaks/who-was-where/": OVERSIGHT | DESK,
    "/breaks/cell/": LEADERS,
    "/breaks/person/": LEADERS,
    "/breaks/table/": LEADERS,
    "/breaks/changes/": LEADERS,
}
API = {
    "break-list/": READERS,
    "break-list/changes/": LEADERS,
    "break-list/sheet.pdf": READERS,
    "break-list/overrides/": RESULTS,
    "who-was-where/": OVERSIGHT | DESK,
}


def dress(tour):
    """The pages go by the real clock, so the list that they are shown is one that has not begun."""
    now = timezone.now()
    act, tour.break_day = OperationContext(tour.pit.person("101"), now=now), (now + timedelta(days=2)).date()
    operations.apply_plan(act, wish=PlanOptions(), day=tour.break_day, shift="Early")


def addresses(tour):
    which = f"day={tour.break_day}&shift=Early"
    more = {"": "", "cell/": "&staff=301&slot=2", "person/": "&staff=301", "table/": "&table=AR1"}
    more |= {"wall/": "", "changes/": "&afresh=true"}
    return {f"/breaks/{page}": f"/breaks/{page}?{which}{rest}" for page, rest in more.items()}
