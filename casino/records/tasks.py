from django.utils import timezone

from casino.celery import app
from casino.records import erasure, held_files
from casino.records.sqlite3.base import turn


@app.task(name="pitbook.finish_erasure", has_work=staticmethod(erasure.is_unfinished))
def finish_erasure() -> None:
    if erasure.is_unfinished():
        with turn():
            erasure.empty_log()


@app.task(name="pitbook.forget_held_files")
def forget_held_files() -> None:
    held_files.forget_stale(now=timezone.now())
