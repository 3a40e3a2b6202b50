from datetime import date

from tests.licences.office import license_until
from tests.whole.roles import CO, MANAGERS, RESULTS, VI

SUBMISSIONS = [("staff-licence", "staff-licences", MANAGERS | {CO})]
PAGES = {"/licences/": RESULTS | {VI}}
API = {"licences/": RESULTS | {VI}}


def dress(tour):
    license_until(tour.pit, "301", date(2060, 1, 31))
    license_until(tour.pit, "802", date(2026, 1, 31))


def grow(tour, name):
    license_until(tour.pit, f"3{name}", date(2060, 1, 31))
