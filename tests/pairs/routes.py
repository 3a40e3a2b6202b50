from tests.whole.roles import OVERSIGHT

PAGES = {"/pairs/": OVERSIGHT}
API = {"pairs/": OVERSIGHT}
