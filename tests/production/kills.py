"""The kill trial: python -m tests.production.kills [KILLS]

Eight processes submit fills, signatures and clicks at once, and are killed in the act. Each successor sends
again what was not acknowledged. It runs on SQLite, or in the empty PostgreSQL that DATABASE_URL names.
"""

import json
import mmap
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from decimal import Decimal
from pathlib import Path

from django.db import connection

from benchmarks.harness import empty_casino

WRITERS = 8
PATIENCE_S = 120
PHASES = ["outside", "rows written", "committing", "not yet acknowledged"]
OUTSIDE, WRITTEN, COMMITTING, UNACKNOWLEDGED = range(4)
# Left to chance, seven kills in eight would find a writer waiting for the lock.
AIMS = [WRITTEN, COMMITTING, WRITTEN, UNACKNOWLEDGED, WRITTEN, COMMITTING, WRITTEN, OUTSIDE]
SIGNERS = {"pit_boss": "101", "cashier": "401", "dealer": "301", "inspector": "201"}
STEPS = ["fill", *SIGNERS, "click"]
# The answer's way back to a tablet.
ANSWER_S = 0.002


class Writer:
    """Its phase is in shared memory and its acknowledgements in a file, so both outlast its process."""

    def __init__(self, number, folder):
        self.table = f"T{number}"
        self.shared = mmap.mmap(-1, 2)
        self.file = Path(folder) / self.table
        self.file.touch()

    @property
    def phase(self):
        return self.shared[0]

    def acknowledged(self):
        return [json.loads(line) for line in self.file.read_text().splitlines()]

    def start(self):
        self.shared[0] = OUTSIDE
        self.pid = os.fork()
        if self.pid == 0:
            try:
                self._work()
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                os._exit(1)

    def kill(self):
        """The phase in which it died."""
        os.kill(self.pid, signal.SIGKILL)
        assert self._ending() == -signal.SIGKILL, f"{self.table} had already failed."
        return self.phase

    def finish(self):
        self.shared[1] = True
        return self._ending()

    def _ending(self):
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def _work(self):
        from casino.records.models import JournalEntry

        self._show_phases()
        done, parent = self.acknowledged(), os.getppid()
        file = os.open(self.file, os.O_WRONLY | os.O_APPEND)
        # At least one, to send again what the last process left unacknowledged.
        while True:
            key = f"{self.table}-{len(done)}"
            repeat = JournalEntry.objects.filter(by__number="101", key=key).exists()
            record = self._submit(key, done)
            time.sleep(ANSWER_S)
            done.append({"key": key, "id": record.pk, "serial": record.serial, "repeat": repeat})
            os.write(file, f"{json.dumps(done[-1])}\n".encode())
            self.shared[0] = OUTSIDE
            if self.shared[1] or os.getppid() != parent:
                return

    def _submit(self, key, done):
        from casino.house.models import Staff
        from casino.records import signing
        from casino.records.models import Record
        from casino.records.operations import OperationContext, Signer
        from floats.slips.operations import request_fill
        from tables.floor.models import Table
        from tables.floor.operations import click

        act, table = (
            OperationContext(Staff.objects.get(number="101"), key=key),
            Table.objects.get(name=self.table),
        )
        lap, step = divmod(len(done), len(STEPS))
        if STEPS[step] == "fill":
            return request_fill(act, table=table, chips={Decimal(25): lap + 1})
        if STEPS[step] == "click":
            return click(act, table=table, amount=Decimal(25 * (lap + 1)))
        shown = [signing.Shown.of(Record.objects.get(pk=done[-1]["id"]))]
        signer = Signer(Staff.objects.get(number=SIGNERS[STEPS[step]]))
        return signing.sign(act, shown=shown, place=STEPS[step], signer=signer)[0]

    def _show_phases(self):
        """Only watches. No pause is put into a transaction."""

        def executing(execute, sql, *rest):
            result = execute(sql, *rest)
            if sql.startswith(("INSERT", "UPDATE")):
                self.shared[0] = WRITTEN
            return result

        def committing(commit=connection.commit):
            if self.phase != WRITTEN:
                return commit()
            self.shared[0] = COMMITTING
            commit()
            self.shared[0] = UNACKNOWLEDGED
            return None

        connection.execute_wrappers.append(executing)
        connection.commit = committing


def open_tables(writers):
    from tests.house import build_house
    from tests.pit import Pit

    house = build_house()
    for writer in writers:
        house.add_table(writer.table)
    pit = Pit(house)
    for writer in writers:
        pit.open(writer.table)
    # Warms what every writer would otherwise load for itself.
    pit.fill(writers[0].table, {25: 1})
    connection.close()


def watch_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, "The writers have stopped."
        time.sleep(0.0002)
    return found


def kill_in_turn(writers, kills):
    died, chance = Counter(), random.Random(1)

    def written():
        return sum(writer.file.stat().st_size for writer in writers)

    for number in range(kills):
        # Some work gets done between kills: an acknowledgement is about 60 bytes.
        enough = written() + 60 * chance.randint(2, 12)
        watch_for(lambda: written() >= enough)  # noqa: B023
        time.sleep(chance.uniform(0, 0.01))
        aim = AIMS[number % len(AIMS)]
        victim = chance.choice(watch_for(lambda: [w for w in writers if w.phase == aim]))  # noqa: B023
        died[PHASES[victim.kill()]] += 1
        victim.start()
    return died


def faults(writers):
    """Every way in which the database differs from what the writers were told."""
    from casino.records import verification
    from casino.records.models import JournalEntry, Record, Signature

    told = Counter(answer["key"] for writer in writers for answer in writer.acknowledged())
    kept = Counter(JournalEntry.objects.exclude(key=None).values_list("key", flat=True))
    yield from (
        f"{key} is in the journal {kept[key]} times." for key in told | kept if kept[key] != told[key]
    )

    forms, signatures = [], []
    for writer in writers:
        for number, answer in enumerate(writer.acknowledged()):
            lap, step = divmod(number, len(STEPS))
            if STEPS[step] in SIGNERS:
                signatures.append((answer["id"], STEPS[step]))
            else:
                forms.append((answer["key"], answer["id"], answer["serial"], writer.table, 2500 * (lap + 1)))
    records = Record.objects.exclude(key=None)
    if sorted(records.values_list("key", "id", "serial", "table__name", "amount")) != sorted(forms):
        yield "The forms are not those that were acknowledged."
    signed = Signature.objects.filter(record__in=records).values_list("record", "place")
    if sorted(signed) != sorted(signatures):
        yield "The signatures are not those that were acknowledged."
    for form in set(Record.objects.values_list("form", flat=True)):
        serials = sorted(Record.objects.filter(form=form).values_list("serial", flat=True))
        if serials != list(range(1, len(serials) + 1)):
            yield f"The serials of {form} have a gap."
    yield from verification.verify().findings


def trial(kills):
    with tempfile.TemporaryDirectory() as folder:
        writers = [Writer(number, folder) for number in range(1, WRITERS + 1)]
        open_tables(writers)
        for writer in writers:
            writer.start()
        died = kill_in_turn(writers, kills)
        for writer in writers:
            writer.shared[1] = True
        assert [writer.finish() for writer in writers] == [0] * WRITERS
        answers = [answer for writer in writers for answer in writer.acknowledged()]
        return {
            "kills": {phase: died[phase] for phase in PHASES},
            "acknowledged": len(answers),
            "sent again and found saved": sum(answer["repeat"] for answer in answers),
            "faults": list(faults(writers)),
        }


if __name__ == "__main__":
    with empty_casino():
        outcome = trial(int(sys.argv[1]) if sys.argv[1:] else 200)
    print(json.dumps(outcome))
    sys.exit(bool(outcome["faults"]))
