from tests.whole.roles import EVERYONE

PAGES = {"/search/": EVERYONE}
API = {"search/": EVERYONE}
