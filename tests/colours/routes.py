from casino.records.players import NewPlayer
from tables.colours import queries
from tables.colours.models import Redemption
from tests.colours.wheel import Wheel
from tests.whole.roles import CA, DESK, IN, LEADERS, MANAGERS, RESULTS

SUBMISSIONS = [
    ("mark-up", "colour-mark-ups", DESK),
    ("re-mark", "colour-re-marks", DESK),
    ("cash-in", "colour-cash-ins", DESK),
    ("top-up-colour", "colour-top-ups", LEADERS),
    ("redeem-colour", "colour-returns", DESK | {CA}),
    ("name-payee", "colour-return-payees", LEADERS | {CA}),
    ("table-colours", "colour-set-changes", MANAGERS),
    ("colour-limits", "colour-limit-changes", MANAGERS),
]
PAGES = {"/colours/": RESULTS | {IN, CA}, "/colours/{pk}/": RESULTS | {IN}}
API = {"colour-markers/ colours-owed/ chip-displays/{table}/": RESULTS | {IN, CA}}


def dress(tour):
    tour.pit.house.add_table("COLOURS")
    tour.pit.open("COLOURS")
    wheel = Wheel(tour.pit, "COLOURS")
    wheel.leave_short("red", 5, 30, player=NewPlayer(name="Ana Ruiz"))
    wheel.redeem(1, "desk")
    wheel.mark("red", 25, proved=True, player=NewPlayer(description="Grey suit"))


def grow(tour, name):
    wheel = Wheel(tour.pit, "COLOURS")
    wheel.leave_short("blue", 5, 3, player=NewPlayer(name=f"Player {name}"))
    wheel.redeem(1, "table")
    Wheel(tour.pit, f"R{name}").mark("green", 5)


def subjects(tour):
    red = {"table": "COLOURS", "colour": "red"}
    return {
        **dict.fromkeys(["re-mark", "cash-in", "top-up-colour"], red),
        "mark-up": red | {"colour": "pink"},
        "redeem-colour": {"debt": queries.owed().filter(table__name="COLOURS").first().pk},
        "name-payee": {"record": Redemption.objects.filter(way="desk").first().pk},
        "table-colours": {"table": "SEALED"},
    }


def addresses(tour):
    return {
        "/colours/{pk}/": f"/colours/{tour.pit.table('COLOURS').pk}/?colour=red",
        "/api/v1/chip-displays/{table}/": "/api/v1/chip-displays/COLOURS/",
    }
