"""Stores what a release promises. Never make one again once its release is out.

python -m tests.stored.make api NAME       the API's description, at every release
python -m tests.stored.make casino NAME    the worked day and a busy day after it, if the database has changed
python -m tests.stored.make pins           what `pins.py` holds still, after a change that is meant
"""

import argparse
import gzip
import json
import os
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from benchmarks.harness import empty_casino
from tests.stored.promises import compact


def store_api(name):
    with empty_casino():
        from tests.stored.pins import described_now

        _keep(f"{name}.api.json.gz", json.dumps(compact(described_now()), sort_keys=True))


def store_pins(_):
    os.environ["PITBOOK_ALLOWED_HOSTS"] = "testserver"
    with empty_casino():
        from tests.stored import pins

        call_command("check", verbosity=0)
        for name, lines in pins.PINS.items():
            pins.write(name, lines())


def store_casino(name):
    with empty_casino():
        from casino.records import journal
        from tests.house import build_house
        from tests.pit import Pit
        from tests.whole.tour import Tour

        Tour(Pit(build_house()))
        _keep(f"{name}.sql.gz", "\n".join([f"-- {journal.anchor()}", *connection.connection.iterdump()]))


def _keep(name, text):
    with (Path(__file__).parent / name).open("xb") as file:
        file.write(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["api", "casino", "pins"])
    parser.add_argument("name", nargs="?", help="the release, such as 0.3.0")
    arguments = parser.parse_args()
    {"api": store_api, "casino": store_casino, "pins": store_pins}[arguments.what](arguments.name)
