from tests.investigations.office import Office
from tests.players.desk import Desk
from tests.whole.roles import CM, SU

KEEPERS = {CM, SU}
SUBMISSIONS = [
    ("case", "case-openings", KEEPERS),
    ("case-entry", "case-entries", KEEPERS),
    ("case-conclusion", "case-conclusions", KEEPERS),
    ("alarm-reason", "alarm-reasons", KEEPERS),
]
PAGES = {"/cases/ /cases/{pk}/ /cases/{pk}/pdf/ /cases/players/{pk}/ /cases/staff/{pk}/": KEEPERS}
API = {"cases/ cases/{id}/ cases/{id}/pdf/ alarms/ known-of/": KEEPERS}


def dress(tour):
    office = Office(tour.pit)
    tour.suspect = Desk(tour.pit).add("Mr Sly")
    tour.case = office.open(staff=["303"], player=tour.suspect, forms=[tour.fill])
    tour.alarm = office.alarm()
    grow(tour, "0")


def grow(tour, name):
    office, player = Office(tour.pit), Desk(tour.pit).add(f"Friend {name}")
    office.add(tour.case, note=f"Seen again, {name}", player=player, forms=[tour.opening], loss=500)
    office.open(alarm=office.pair_alarm("303", tour.suspect))
    office.conclude(office.open(staff=["303"], player=tour.suspect))
    office.explain(office.alarm())
    office.pair_alarm("303", player)


def subjects(tour):
    case = {"case": tour.case.pk}
    return {"case-entry": case, "case-conclusion": case, "alarm-reason": {"alarm": tour.alarm.pk}}


def addresses(tour):
    routes = ("/cases/{pk}/", "/cases/{pk}/pdf/", "/api/v1/cases/{id}/", "/api/v1/cases/{id}/pdf/")
    return {route: route.format(pk=tour.case.pk, id=tour.case.pk) for route in routes} | {
        "/cases/players/{pk}/": f"/cases/players/{tour.suspect.pk}/",
        "/cases/staff/{pk}/": f"/cases/staff/{tour.pit.person('303').pk}/",
        "/api/v1/known-of/": "/api/v1/known-of/?staff=303",
    }
