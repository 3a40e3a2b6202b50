"""The pit board with 60 tables, against a page that only lists their names: python -m benchmarks.board"""

from collections.abc import Callable
from decimal import Decimal
from itertools import cycle

from django.conf import settings
from django.test import Client

from benchmarks.harness import empty_casino, medians, show

TABLES = 60
BASELINE = "names only, with the product's header"


def main() -> None:
    from casino.house.models import Account
    from casino.records.operations import OperationContext
    from office.board.queries.tiles import whole_floor
    from office.board.views import tables
    from office.demo.run import play
    from tables.floor.models import Phase, Table
    from tables.floor.operations import click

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

    in_turn = cycle(Table.objects.filter(phase=Phase.OPEN, lid_locked=False))

    def drop() -> None:
        click(OperationContext(boss.staff), table=next(in_turn), amount=Decimal(100))

    def forget_all() -> None:
        drop()
        whole_floor.clear()
        tables.render_tile.cache_clear()

    def forget_the_floor() -> None:
        drop()
        whole_floor.clear()

    # Each with what happens just before it, which is not timed.
    jobs = {
        "names only, with no header": (drop, page("/names/bare/", b"<li>")),
        BASELINE: (drop, page("/names/framed/", b"<li>")),
        "the board, in a new process": (forget_all, board),
        "the board, with every table read again": (forget_the_floor, board),
        "the board, after a drop": (drop, board),
        "the board, when another screen has already asked": (lambda: None, board),
    }
    before = {name: first for name, (first, _) in jobs.items()}
    show(medians({name: job for name, (_, job) in jobs.items()}, rounds=200, before=before), against=BASELINE)


if __name__ == "__main__":
    with empty_casino():
        main()
