"""A day of 20 tables as a summary, in full, and unchanged: python -m benchmarks.reports"""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable

from benchmarks.harness import empty_casino, show

ROUNDS = 3


def main() -> None:
    from casino.house.models import Day, Staff
    from casino.records.operations import OperationContext, Signer
    from casino.web import pdf_cache
    from office.demo.run import play
    from office.reports.exports.files import export
    from office.reports.queries.reports import annex_of
    from tables.logbook.operations import report_incident

    play(days=1, tables=20)
    yesterday, today = list(Day.objects.order_by("date"))[-2:]
    boss, times = Staff.objects.filter(role_codes="pit_boss")[0], defaultdict(list)
    # The managers' edition is not archived, so it is drawn and kept as a provisional report is.
    editions: dict[str, Callable[[], object]] = {
        "Yesterday in full": lambda: export(yesterday, annex=annex_of(yesterday)),
        "Yesterday's summary": lambda: export(yesterday, summary=True),
        "Today in full": lambda: export(today),
    }

    def timed(name: str, job: Callable[[], object]) -> None:
        start = time.perf_counter()
        job()
        times[name].append(time.perf_counter() - start)

    for _ in range(1 + ROUNDS):
        pdf_cache.clear()
        for name, job in editions.items():
            timed(name, job)
            timed(f"{name}, unchanged", job)
        report_incident(
            OperationContext(boss), kind="irregularity", account="A chip fell", signer=Signer(boss)
        )
        for name, job in list(editions.items())[:2]:
            timed(f"{name}, unchanged while today is in play", job)
    # The first round starts the processes.
    seconds = {name: statistics.median(taken[1:]) for name, taken in times.items()}
    show({name: seconds[name] for name in list(editions)[:2]}, against="Yesterday in full", digits=3)
    for name in editions:
        print()
        show(
            {each: taken for each, taken in seconds.items() if each.startswith(name)}, against=name, digits=3
        )


if __name__ == "__main__":
    with empty_casino():
        main()
