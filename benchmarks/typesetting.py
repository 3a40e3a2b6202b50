"""A form with 4,000 awkward characters as a PDF, against plain English: python -m benchmarks.typesetting"""

import statistics
import time

from benchmarks.harness import empty_casino, show

LENGTH = 4000
BASELINE = "English"
PIECES = {
    BASELINE: "A chip fell off the table. ",
    "Arabic": "سقطت فيشة من الطاولة. ",
    "four colour emoji, over and over": "🧿🧩🦄🧲",
    "250 different emoji": "".join(map(chr, range(0x1F400, 0x1F4FA))),
    "one word": "Z",
    "one word that changes script at each letter": "aбאα",
    "nine accents on each letter": "a" + "\u0301" * 9,
    "a letter on each line": "a\n",
    "a character that no font has": "\U0010fffd",
}


def main() -> None:
    from casino.house.models import Staff
    from casino.records.operations import OperationContext, Signer
    from casino.web import typesetter
    from office.demo.run import play
    from office.reports.operations import print_record
    from tables.logbook.operations import report_incident

    play(days=1, tables=2)
    boss, seconds = Staff.objects.filter(role_codes="pit_boss")[0], {}
    for name, piece in PIECES.items():
        account = (piece * LENGTH)[:LENGTH]
        record = report_incident(
            OperationContext(boss), kind="irregularity", account=account, signer=Signer(boss)
        )
        printout, times = print_record(record, by=boss), []
        for _ in range(3):
            start = time.process_time()
            printout.typeset(printout.html(), typesetter.render)
            times.append(time.process_time() - start)
        seconds[name] = statistics.median(times)
    show(seconds, against=BASELINE)


if __name__ == "__main__":
    with empty_casino():
        main()
