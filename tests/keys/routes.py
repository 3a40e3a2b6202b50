from tests.keys.cabinet import Cabinet
from tests.whole.roles import CA, CT, DESK, FLOATS, MANAGERS, SU, VI

SUBMISSIONS = [
    ("key-issue", "key-issues", DESK | {SU, CA, CT}),
    ("key-return", "key-returns", DESK | {SU, CA, CT}),
    ("add-key", "setup/keys", MANAGERS),
    ("change-key", "setup/key-changes", MANAGERS),
]
PAGES = {"/keys/": FLOATS | {CT, VI}}
API = {"keys/": FLOATS | {CT, VI}}


def dress(tour):
    Cabinet(tour.pit).add("Spare")
    grow(tour, "0")


def grow(tour, name):
    cabinet = Cabinet(tour.pit)
    lids, cards = cabinet.add(f"Lids {name}").name, cabinet.add(f"Cards {name}", "cards").name
    cabinet.give(lids, cards)
    cabinet.take_back(cards)


def subjects(tour):
    return {"change-key": {"key": "Spare"}}
