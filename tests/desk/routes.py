from tests.desk.cage import AT_DESK, OWNED, Cage
from tests.whole.roles import CA, MANAGERS, OVERSIGHT

SUBMISSIONS = [
    ("desk-count", "desk-counts", MANAGERS | {CA}),
    ("chip-stock", "chip-stock-changes", MANAGERS | {CA}),
]
PAGES = {"/desk-chips/ /desk-chips/export.csv": OVERSIGHT | {CA}}
API = {"desk-chips/": OVERSIGHT | {CA}}


def dress(tour):
    cage = Cage(tour.pit)
    cage.stock("owned", dict.fromkeys(OWNED, 100_000))
    cage.count(AT_DESK)
    cage.count(AT_DESK | {5: 40})


def grow(tour, name):
    cage = Cage(tour.pit)
    cage.stock("bought", {25: 100})
    cage.count(AT_DESK)


def addresses(tour):
    return {
        route: f"{route}?currency=USD&until=2026-03-15"
        for route in ("/desk-chips/", "/desk-chips/export.csv", "/api/v1/desk-chips/")
    }
