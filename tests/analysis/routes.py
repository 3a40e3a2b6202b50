from datetime import date, timedelta

from tests.analysis.history import bring_in
from tests.whole.roles import MANAGERS, OVERSIGHT, SETUP

PAGES = {
    "/overview/ /overview/month/ /overview/results/ /overview/imports/ /luck/": OVERSIGHT,
    "/overview/{month}/report.{kind}": SETUP,
}
API = {
    "overview/ daily-results/ luck/": OVERSIGHT,
    "months/{month}/report/ months/{month}/report.pdf months/{month}/report.xlsx": SETUP,
    "result-imports/ result-import-previews/": MANAGERS,
}


def _history(tour, table):
    days = [date(2026, 3, 13) - timedelta(days=ago) for ago in range(80)]
    bring_in(tour.pit, *(f"{day},{table},1000,{day.toordinal() % 7 * 100 - 100}" for day in days))


def dress(tour):
    _history(tour, "AR1")


def grow(tour, name):
    _history(tour, f"R{name}")


def addresses(tour):
    routes = [f"/api/v1/months/{{month}}/report{end}" for end in ("/", ".pdf", ".xlsx")]
    return {route: route.format(month="2026-03", kind="xlsx") for route in [*routes, *list(PAGES)[1:]]}
