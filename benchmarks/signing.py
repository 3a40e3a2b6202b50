"""A signed form, PIN check aside, against a bare durable commit: python -m benchmarks.signing"""

from collections.abc import Callable
from decimal import Decimal
from itertools import count

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.harness import empty_casino, medians, show

BASELINE = "a bare durable commit of one row"


def main() -> None:
    from casino.house.models import Staff
    from casino.records import journal
    from casino.records.models import Record
    from casino.records.operations import OperationContext, Signer
    from casino.records.signing import Shown, sign
    from floats.slips.operations import request_fill
    from office.demo.run import play
    from tables.floor.models import Table

    play(days=1, tables=8)
    table = Table.objects.filter(phase="open", lid_locked=False)[0]
    roles = ("pit_boss", "cashier", "dealer", "inspector")
    people = {role: Staff.objects.filter(role_codes=role)[0] for role in roles}
    chips, keys = {Decimal(25): 80, Decimal(100): 20}, map(str, count())
    connection.cursor().execute("CREATE TABLE bare (amount bigint)")

    def commit() -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("INSERT INTO bare VALUES (%s)", [1])

    waiting: list[Record] = []

    def ask() -> None:
        waiting[:] = [
            request_fill(OperationContext(people["pit_boss"], next(keys)), table=table, chips=chips)
        ]

    def signature(place: str) -> Callable[[], None]:
        def give() -> None:
            ctx, signer = OperationContext(people[place], next(keys)), Signer(people[place])
            waiting[:] = sign(ctx, shown=[Shown.of(waiting[0])], place=place, signer=signer)
            if (waiting[0].status == "in_effect") != (place == roles[-1]):
                raise SystemExit(f"{waiting[0]} did not take effect with its last signature.")

        return give

    steps = {"asking for a fill": ask} | {f"its signature as {role}": signature(role) for role in roles}

    def in_one_commit() -> None:
        with journal.writing("benchmark", by=people["pit_boss"], now=timezone.now()):
            for step in steps.values():
                step()

    jobs = {BASELINE: commit, **steps, "that fill, fully signed, in one commit": in_one_commit}
    seconds = medians(jobs, rounds=500)
    seconds["its five separate commits, added up"] = sum(seconds[name] for name in steps)
    show(seconds, against=BASELINE)


if __name__ == "__main__":
    with empty_casino():
        main()
