"""Asks for fills until it is stopped, and prints the journal's anchor after each."""

import time

import django

if __name__ == "__main__":
    django.setup()
    from casino.house.models import Staff
    from casino.records import journal
    from casino.records.models import Record
    from casino.records.operations import OperationContext
    from floats.slips.operations import request_fill
    from tables.floor.models import Table
    from tests.pit import faces

    table = Table.objects.filter(phase="open", currency__code="USD", lid_locked=False).first()
    act = OperationContext(Staff.objects.get(number="101"), now=Record.objects.latest("pk").recorded_at)
    while True:
        request_fill(act, table=table, chips=faces({25: 20}))
        print(journal.anchor(), flush=True)
        time.sleep(0.05)
