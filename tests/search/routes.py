from tests.whole.roles import EVERYONE, VI

PAGES = {"/search/": EVERYONE | {VI}}
API = {"search/": EVERYONE | {VI}}
