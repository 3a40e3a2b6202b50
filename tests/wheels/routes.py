from surveillance.wheels import operations
from surveillance.wheels.models import RouletteWheel
from tests.whole.roles import MANAGERS, OVERSIGHT, SU

KEEPERS = MANAGERS | {SU}
ENTRIES = [
    ("add-wheel", "wheel-additions", KEEPERS),
    ("rename-wheel", "wheel-renamings", KEEPERS),
    ("move-wheel", "wheel-moves", KEEPERS),
    ("service-wheel", "wheel-services", MANAGERS),
]
PAGES = {"/audit/wheels/ /audit/wheels/{pk}/": OVERSIGHT}
API = {"roulette-wheels/ roulette-wheels/{id}/": OVERSIGHT, "spin-lists/": KEEPERS}


def dress(tour):
    tour.wheel = operations.add_wheel(tour.pit.act("501"), name="W-1", table=tour.pit.table("AR1"))
    operations.enter_spins(tour.pit.act("501"), wheel=tour.wheel, content=b"17 " * 9 + b"0 32 5")


def grow(tour, name):
    operations.add_wheel(tour.pit.act("501"), name=name)
    operations.enter_spins(tour.pit.act("501"), wheel=RouletteWheel.objects.first(), content=b"1 2 3")


def subjects(tour):
    return {code: {"wheel": tour.wheel.pk} for code, _, _ in ENTRIES[1:]}


def addresses(tour):
    routes = ("/audit/wheels/{pk}/", "/api/v1/roulette-wheels/{id}/")
    return {route: route.format(pk=tour.wheel.pk, id=tour.wheel.pk) for route in routes}
