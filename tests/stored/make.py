"""Stores what a release promises. Never make one again once its release is out.

python -m tests.stored.make api NAME       the API's description, at every release
python -m tests.stored.make casino NAME    the worked day and a busy day after it, if the database has changed
"""

import argparse
import gzip
import json
import os
import tempfile
from pathlib import Path

import django
from django.db import connection

from benchmarks.harness import empty_casino
from tests.stored.promises import compact


def store_api(name):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PITBOOK_HOME=home, DJANGO_SETTINGS_MODULE="casino.settings")
        django.setup()
        _keep(f"{name}.api.json.gz", json.dumps(compact(described_now()), sort_keys=True))


def described_now():
    from drf_spectacular.renderers import OpenApiJsonRenderer

    from casino.records.api.schema import description

    return json.loads(OpenApiJsonRenderer().render(description(), renderer_context={}))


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
    parser.add_argument("what", choices=["api", "casino"])
    parser.add_argument("name", help="the release, such as 0.3.0")
    arguments = parser.parse_args()
    {"api": store_api, "casino": store_casino}[arguments.what](arguments.name)
