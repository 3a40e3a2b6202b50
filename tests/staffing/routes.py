from casino.records.players import NewPlayer
from tables.staffing.operations import duty, grades, rota
from tests.whole.roles import CH, DE, IN, LEADERS, MANAGERS, RESULTS

ROTA = RESULTS | {IN, DE, CH}
SUBMISSIONS = [
    ("report-for-duty", "duty-reports", LEADERS),
    ("report-several", "group-duty-reports", LEADERS),
    ("running-late", "late-notices", LEADERS),
    ("not-coming", "absences", LEADERS),
    ("send-home", "duty-ends", LEADERS),
    ("send-several-home", "group-duty-ends", LEADERS),
    ("change-finish", "finish-changes", LEADERS),
    ("add-hours", "added-hours", MANAGERS),
    ("correct-hours", "hours-corrections", MANAGERS),
    ("void-duty", "duty-voids", LEADERS),
    ("trainee", "trainee-changes", LEADERS),
    ("last-dealt", "last-dealt-changes", LEADERS),
    ("table-grade", "table-grade-changes", LEADERS),
    ("declare-connection", "connection-declarations", LEADERS),
    ("withdraw-connection", "connection-withdrawals", MANAGERS),
    ("add-rota-letter", "rota-letter-additions", MANAGERS),
    ("rota-letter", "rota-letter-changes", MANAGERS),
]
PAGES = {
    "/duty/ /duty/hours/ /duty/hours.csv /grades/": RESULTS,
    "/rota/ /rota/month.csv": ROTA,
    "/rota/import/": LEADERS,
}
API = {
    "grades/ connections/ duty/ duty-notes/ hours-worked/ hours-worked.csv": RESULTS,
    "rota/": ROTA,
    "grade-changes/ rota-changes/ rota-imports/ rota-import-previews/": LEADERS,
}


def dress(tour):
    pit = tour.pit
    people = [pit.person(number) for number in ("201", "202", "203", "301", "302", "303", "351")]
    rota.write_rota(pit.act(), cells=[rota.RotaCell(staff, pit.now.date(), "E") for staff in people])
    tour.duty = duty.report_for_duty(pit.act(), staff=pit.person("302"))
    tour.connection = _declare(pit, pit.person("302"), "A cousin")


def grow(tour, name):
    pit = tour.pit
    staff = pit.person(f"3{name}")
    grades.set_grades(pit.act(), grades=[grades.Grading(staff, "roulette", 2)])
    rota.write_rota(pit.act(), cells=[rota.RotaCell(staff, pit.now.date(), "E")])
    duty.report_for_duty(pit.act(), staff=staff)
    _declare(pit, staff, f"Cousin {name}")


def _declare(pit, staff, name):
    return grades.declare_connection(pit.act("601"), staff=staff, player=NewPlayer(name), kind="relative")


def subjects(tour):
    return {
        "correct-hours": {"duty": tour.duty.pk},
        "void-duty": {"duty": tour.duty.pk},
        "withdraw-connection": {"connection": tour.connection.pk},
        "rota-letter": {"letter": "E"},
    }


def addresses(tour):
    days = ("/duty/hours/", "/duty/hours.csv", "/api/v1/duty/", "/api/v1/hours-worked/")
    return {
        **{route: f"{route}?until=2026-03-15" for route in days},
        **{route: f"{route}?month=2026-03" for route in ("/rota/", "/rota/month.csv", "/api/v1/rota/")},
        "/duty/": "/duty/?day=2026-03-15",
    }
