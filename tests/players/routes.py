from casino.house.models import Player
from tests.players.desk import Desk
from tests.whole.roles import AU, CA, CO, DESK, IN, LEADERS, MANAGERS, RESULTS, SU

FLOOR = RESULTS | {IN}
DAY = "2026-03-15"

SUBMISSIONS = [
    ("add-player", "new-players", DESK | {CA, SU, CO}),
    ("change-player", "player-changes", DESK | {CA, SU, CO}),
    ("merge-players", "player-merges", LEADERS),
    ("undo-merge", "player-unmerges", LEADERS),
    ("bar-player", "player-bars", LEADERS),
    ("lift-bar", "player-bar-lifts", MANAGERS),
    ("void-exclusion", "exclusion-voids", MANAGERS),
    ("identity", "player-identities", LEADERS | {CA, CO}),
    ("erase-identity", "identity-erasures", MANAGERS),
    ("sit-down", "seatings", DESK),
    ("rating", "ratings", DESK),
    ("cash-out", "cash-outs", LEADERS | {CA}),
    ("desk-buy-in", "desk-buy-ins", LEADERS | {CA}),
    ("cash-filing", "cash-filings", MANAGERS | {CO}),
    ("cash-thresholds", "setup/cash-thresholds", MANAGERS),
    ("game-pace", "setup/game-paces", MANAGERS),
]
PAGES = {
    "/players/ /players/find/ /players/{pk}/ /cash-log/": FLOOR | {CA},
    "/players/{pk}/identity/": MANAGERS | {CA, AU, CO},
}
API = {
    "players/ players/{id}/ player-history/ player-settings/ cash-log/ cash-log.csv": FLOOR | {CA},
    "seats/ play/ reports-due/": FLOOR,
    "players/{id}/identity/": MANAGERS | {CA, AU, CO},
}


def _key(name):
    return Player.objects.get(name=name).pk


def dress(tour):
    desk = Desk(tour.pit)
    desk.add("Mr Wong", card="W-1", description="Grey suit")
    desk.bar(desk.add("Barred Bob"))
    desk.identify(desk.bar(desk.add("Excluded Eve"), "self_excluded"))
    grow(tour, "0")
    desk.identify(Player.objects.get(name="Mr Wong"))


def grow(tour, name):
    desk, wong = Desk(tour.pit), Player.objects.get(name="Mr Wong")
    double, other = desk.add(f"Wong {name}"), desk.add(f"Player {name}")
    desk.buy(double, "OPEN", 6000)
    desk.rate(double, "OPEN", chips_out=12_000, average_bet=100)
    desk.merge(double, wong)
    desk.buy(wong, "OPEN", 100)
    desk.buy(None, "OPEN", 11_000)
    desk.sit(other, "OPEN", chips_in=200)
    desk.buy(other, "OPEN", 100)
    for player in (wong, other):
        desk.cash_out(player, 12_000)


def subjects(tour):
    wong, eve = ({"player": _key(name)} for name in ("Mr Wong", "Excluded Eve"))
    return {
        **dict.fromkeys(["change-player", "merge-players"], wong),
        **dict.fromkeys(["erase-identity", "void-exclusion"], eve),
        "identity": {"player": _key("Player 0")},
        "undo-merge": {"player": _key("Wong 0")},
        "lift-bar": {"player": _key("Barred Bob")},
        "cash-filing": {**wong, "day": DAY, "currency": "USD"},
        "game-pace": {"game": "roulette"},
    }


def addresses(tour):
    about = ("/players/{pk}/", "/players/{pk}/identity/", "/api/v1/players/{id}/")
    found = {route: route.format(pk=_key("Mr Wong"), id=_key("Mr Wong")) for route in about}
    found["/api/v1/players/{id}/identity/"] = f"/api/v1/players/{_key('Mr Wong')}/identity/"
    dated = ("/cash-log/", "/api/v1/cash-log/", "/api/v1/cash-log.csv")
    return found | {route: f"{route}?day={DAY}" for route in dated}
