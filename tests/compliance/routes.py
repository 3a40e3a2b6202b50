from casino.house.models import Player
from casino.records.models import Record
from tests.compliance import desk
from tests.players.desk import Desk
from tests.whole.roles import AU, CA, CO, DESK, IN, MANAGERS, RESULTS, SETUP, VI, WORKERS

PLAYER_READERS = RESULTS | {IN, CA}

SUBMISSIONS = [
    ("cash-rule", "setup/cash-rules", MANAGERS | {CO}),
    ("starting-set", "setup/starting-sets", MANAGERS),
    ("end-cash-rule", "setup/cash-rule-ends", MANAGERS | {CO}),
    ("win-check", "win-checks", MANAGERS | {CA}),
    ("win-answer", "win-answers", DESK),
    ("suspicion", "suspicion-reports", WORKERS),
    ("suspicion-decision", "suspicion-decisions", {CO}),
    ("admit-visitor", "setup/visitors", MANAGERS),
    ("end-visit", "setup/visit-ends", MANAGERS),
]
PAGES = {
    "/cash-rules/ /wins/": PLAYER_READERS,
    "/suspicious-activity/ /suspicious-activity/{pk}/": {CO},
    "/inspection/ /inspection/pack.{kind}": MANAGERS | {AU, CO, VI},
    "/inspection/reads/": SETUP,
}
API = {
    "cash-rules/ starting-sets/": PLAYER_READERS,
    "suspicions/ suspicions/{id}/": {CO},
    "inspection-pack.pdf inspection-pack.xlsx": MANAGERS | {AU, CO, VI},
    "visitors/ visitor-reads/": SETUP,
}


def _first(form):
    return Record.objects.filter(form=form).earliest("pk").pk


def dress(tour):
    desk.add_rule(tour.pit, "log", 900_000)
    player = Desk(tour.pit).add("Ms Okoro")
    desk.ask(tour.pit, player)
    desk.report(tour.pit, player=player)
    grow(tour, "0")


def grow(tour, name):
    pit, player = tour.pit, Player.objects.get(name="Ms Okoro")
    desk.answer(pit, desk.ask(pit, player))
    desk.decide(pit, desk.report(pit, player=player))
    desk.report(pit, player=player)


def subjects(tour):
    return {
        "starting-set": {"starting_set": "uk"},
        "end-cash-rule": {"rule": _first("cash_rule")},
        "win-answer": {"question": _first("win_check")},
        "suspicion-decision": {"suspicion": _first("suspicion")},
        "end-visit": {"visitor": "V1"},
    }


def addresses(tour):
    days = "?since=2026-03-14&until=2026-03-15"
    return {
        "/suspicious-activity/{pk}/": f"/suspicious-activity/{_first('suspicion')}/",
        "/api/v1/suspicions/{id}/": f"/api/v1/suspicions/{_first('suspicion')}/",
        "/inspection/": f"/inspection/{days}",
        "/inspection/pack.{kind}": f"/inspection/pack.xlsx{days}",
        **{route: route + days for route in ("/api/v1/inspection-pack.pdf", "/api/v1/inspection-pack.xlsx")},
    }
