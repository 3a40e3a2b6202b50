from tests.whole.roles import MANAGERS, SETUP

ENTRIES = [("reset-two-step", "setup/two-step-resets", MANAGERS)]
PAGES = {"/account/two-step/": MANAGERS}
API = {"setup/tokens/": SETUP}
