from casino.records import restores
from tests.whole.roles import CM, MANAGERS, OVERSIGHT, SETUP

SUBMISSIONS = [("used-serials", "used-serials", MANAGERS)]
PAGES = {
    "/setup/recovery-key/ /setup/restore/": SETUP,
    "/setup/recovery-key/sheet/ /setup/recovery-key/proof/": {CM},
}
API = {"nightly/ recovery-key/ restores/": OVERSIGHT}


def dress(tour):
    restores.note_restore(taken_at=tour.pit.now, is_move=False, now=tour.pit.now)
