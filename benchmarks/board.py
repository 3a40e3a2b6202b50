"""The pit board with 60 tables, against a page that only lists their names: python -m benchmarks.board"""

from collections.abc import Callable

from django.conf import settings
from django.test import Client

from benchmarks.harness import empty_casino, medians, show

TABLES = 60
BASELINE = "names only, with the product's header"


def main() -> None:
    from casino.house.models import Account
    from office.board.queries.tiles import whole_floor
    from office.board.views import tables
    from office.demo.run import play

    play(days=1, tables=TABLES)
    settings.ROOT_URLCONF = "benchmarks.names"
    client = Client(SERVER_NAME="localhost")
    boss = Account.objects.filter(staff__role_codes="pit_boss")[0]
    client.force_login(boss, backend="casino.web.access.StaffBackend")

    def page(address: str, shows: bytes) -> Callable[[], None]:
        def fetch() -> None:
            if client.get(address).content.count(shows) != TABLES:
                raise SystemExit(f"{address} does not show {TABLES} tables.")

        return fetch

    board = page("/board/", b'<li class="tile')

    def after_a_change() -> None:
        whole_floor.cache_clear()
        board()

    def afresh() -> None:
        tables.render_tile.cache_clear()
        after_a_change()

    jobs = {
        "names only, with no header": page("/names/bare/", b"<li>"),
        BASELINE: page("/names/framed/", b"<li>"),
        "the board, when every tile has changed": afresh,
        "the board": after_a_change,
        "the board, when another screen has already asked": board,
    }
    show(medians(jobs, rounds=200), against=BASELINE)


if __name__ == "__main__":
    with empty_casino():
        main()
