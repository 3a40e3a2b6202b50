from tests.logbook import desk
from tests.whole.roles import DESK, DM, EVERYONE, IN, LEADERS, MANAGERS, OVERSIGHT, RESULTS, SU, WORKERS

FLOOR = RESULTS | {IN}
SUBMISSIONS = [
    ("hourly-estimate", "hourly-estimates", DESK),
    ("incident", "incident-reports", WORKERS),
    ("no-spin", "no-spins", DESK),
    ("reshuffle", "reshuffles", LEADERS),
    ("dealer-error", "dealer-errors", DESK | {SU}),
    ("message", "pit-messages", DESK | {SU}),
    ("message-done", "message-answers", DESK | {SU}),
    ("watch-note", "surveillance-notes", {SU, DM}),
    ("add-own-kind", "setup/own-kinds", MANAGERS),
    ("change-own-kind", "setup/own-kind-changes", MANAGERS),
]
PAGES = {
    "/hourly/ /hourly/tables/{pk}/ /hourly/tables/{pk}/pdf/ /incidents/ /messages/": FLOOR,
    "/surveillance-log/": OVERSIGHT,
}
API = {
    "hourly/ float-estimates/ table-report/ table-report/pdf/ incidents/ messages/ open-items/": FLOOR,
    "hourly-passes/": DESK,
    "own-kinds/": EVERYONE,
    "surveillance-log/": OVERSIGHT,
}


def dress(tour):
    tour.message = desk.write(tour.pit, "The lamp flickers", to_role="surveillance")
    tour.own_kind = desk.add_kind(tour.pit, "Power cut")
    grow(tour, "")


def grow(tour, name):
    pit = tour.pit
    desk.read(pit, "OPEN", 9000)
    desk.read(pit, f"R{name}" if name else "AR1", chips=pit.par("AR1"))
    desk.report(pit, table="OPEN", staff=pit.person("301"))
    desk.report(pit, desk.add_kind(pit, f"Lost property {name}").code)
    desk.no_spin(pit, "OPEN")
    desk.error(pit, "BJ1", "no_burn")
    desk.watch(pit, table="OPEN", staff=pit.person("301"), follows=tour.message)
    desk.write(pit, "Call the cash desk", to_staff=pit.person("102"))
    desk.done(pit, desk.write(pit, "A stool is loose"))


def subjects(tour):
    return {
        "reshuffle": {"table": "BJ1"},
        "message-done": {"message": tour.message.pk},
        "change-own-kind": {"kind": tour.own_kind.pk},
    }


def addresses(tour):
    pk = tour.pit.table("OPEN").pk
    return {
        **{route: route.format(pk=pk) for route in ("/hourly/tables/{pk}/", "/hourly/tables/{pk}/pdf/")},
        **{route: f"{route}?table=OPEN" for route in ("/api/v1/table-report/", "/api/v1/table-report/pdf/")},
    }
