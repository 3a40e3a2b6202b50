"""A signed form, PIN check aside, against a bare durable commit: python -m benchmarks.signing"""

from decimal import Decimal
from itertools import count

from django.db import connection, transaction

from benchmarks.harness import empty_casino, medians, show

BASELINE = "a bare durable commit of one row"


def main() -> None:
    from casino.house.models import Staff
    from casino.records.acts import Act, Signer
    from casino.records.models import Record
    from casino.records.signing import Shown, sign
    from floats.slips.operations import request_fill
    from office.demo.playing import play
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

    def fill() -> Record:
        record = request_fill(Act(people["pit_boss"], next(keys)), table=table, chips=chips)
        for place, person in people.items():
            (record,) = sign(
                Act(person, next(keys)), shown=[Shown.of(record)], place=place, signer=Signer(person)
            )
        if record.status != "in_effect":
            raise SystemExit(f"{record} did not take effect.")
        return record

    whole = "a fill and its four signatures: five commits"
    seconds = medians({BASELINE: commit, whole: fill}, rounds=300)
    seconds["each of those five, on average"] = seconds[whole] / 5
    show(seconds, against=BASELINE)


if __name__ == "__main__":
    with empty_casino():
        main()
