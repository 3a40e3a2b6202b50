from tests.whole.roles import EVERYONE, MANAGERS, PUBLIC, SETUP

SUBMISSIONS = [("reset-two-step", "setup/two-step-resets", MANAGERS)]
PAGES = {"/account/two-step/": MANAGERS, "/sign-in/activity/": EVERYONE, "/sign-out/to-the-wall/": PUBLIC}
API = {"setup/tokens/": SETUP}
