from tests.whole.roles import OVERSIGHT

PAGES = {}
API = {"nightly/": OVERSIGHT}
