from tests.whole.roles import EVERYONE, MANAGERS, PUBLIC, SETUP, VI

SUBMISSIONS = [("reset-two-step", "setup/two-step-resets", MANAGERS)]
PAGES = {
    "/account/two-step/": MANAGERS,
    "/sign-in/activity/": EVERYONE | {VI},
    "/sign-out/to-the-wall/": PUBLIC,
}
API = {"setup/tokens/": SETUP}
