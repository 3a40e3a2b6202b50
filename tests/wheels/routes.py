from surveillance.wheels import operations
from surveillance.wheels.models import RouletteWheel
from tests.whole.roles import MANAGERS, OVERSIGHT, SU

KEEPERS = MANAGERS | {SU}
SUBMISSIONS = [
    ("add-wheel", "wheel-additions", KEEPERS),
    ("rename-wheel", "wheel-renamings", KEEPERS),
    ("move-wheel", "wheel-moves", KEEPERS),
    ("service-wheel", "wheel-services", MANAGERS),
]
PAGES = {"/audit/wheels/ /audit/wheels/{pk}/": OVERSIGHT}
API = {"roulette-wheels/ roulette-wheels/{id}/": OVERSIGHT, "spin-lists/ spin-list-previews/": KEEPERS}


def dress(tour):
    tour.wheel = operations.add_wheel(tour.pit.act("501"), name="W-1", table=tour.pit.table("AR1"))
    operations.list_spins(
        tour.pit.act("501"), wheel=tour.wheel, numbers="17 " * 9 + "0 32 5", source="Typed in"
    )


def grow(tour, name):
    operations.add_wheel(tour.pit.act("501"), name=name)
    operations.list_spins(
        tour.pit.act("501"), wheel=RouletteWheel.objects.first(), numbers="1 2 3", source="Typed in"
    )


def subjects(tour):
    return {code: {"wheel": tour.wheel.pk} for code, _, _ in SUBMISSIONS[1:]}


def addresses(tour):
    routes = ("/audit/wheels/{pk}/", "/api/v1/roulette-wheels/{id}/")
    return {route: route.format(pk=tour.wheel.pk, id=tour.wheel.pk) for route in routes}
