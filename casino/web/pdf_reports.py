"""Reports as PDFs: read from the database as well as drawn in a worker, and drawn again only if changed."""

import pickle
import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import connection
from django.utils import timezone

from casino.house import remarks
from casino.house.models import House
from casino.records import canonical, journal
from casino.web import pdf, pdf_cache, pdf_workers, typesetter
from casino.web.pdf import Printout
from casino.web.pdf_workers import Worker

# How a template marks the time at which its report was read.
_AS_OF = re.compile('<time class="as-of">[^<]*</time>')


class Drawn(NamedTuple):
    content: bytes
    # The journal entry in its foot, and a digest of all that it says but that and its time.
    anchor: str
    digest: str
    # Its `_version`, and the monotonic clock, just before it was last found to be right.
    version: str = ""
    checked_at: float = 0


def draw_if_changed(
    key: str, worker: Worker, lay_out: Callable[..., Printout], *arguments: Any, fixed_at: int | None = None
) -> bytes:
    """`lay_out` only reads, and it and its arguments must pickle. The key holds all that the report depends
    on besides the journal, such as its edition. `fixed_at` is the entry at which a finished report is read.

    If it may have changed, it is read again, and the last drawing stands if it says the same. That keeps its
    own entry and time, of which it is still true.
    """
    pdf.require(worker)
    asked_at, last = time.monotonic(), pdf_cache.get(key)
    if last is None or last.version != _version(fixed_at):
        with worker.turn():
            last, checked_at, version = pdf_cache.get(key), time.monotonic(), _version(fixed_at)
            # Whoever was ahead in the queue may have asked for the same.
            if last is None or (last.checked_at < asked_at and last.version != version):
                drawn = _in_worker(worker, lay_out, arguments, last)
                pdf_cache.put(key, last := drawn._replace(version=version, checked_at=checked_at))
    return bytes(last.content)


def _version(fixed_at: int | None) -> str:
    """A provisional report may change with any entry. In a finished one, only the masking of seals does."""
    if fixed_at is None:
        return journal.anchor()
    return canonical.sha256(" ".join([journal.anchor(fixed_at), *sorted(remarks.hidden_numbers())]))


def _in_worker(
    worker: Worker, lay_out: Callable[..., Printout], arguments: tuple[Any, ...], last: Drawn | None
) -> Drawn:
    if connection.in_atomic_block:
        # No other process would see what this transaction has written.
        return _drawn(lay_out, arguments, last, worker)
    job = pickle.dumps((_drawn, (lay_out, arguments, last, None)))
    found: Drawn = worker.run(pdf_workers.with_django, connection.settings_dict["NAME"], job)
    return found


def _drawn(
    lay_out: Callable[..., Printout], arguments: tuple[Any, ...], last: Drawn | None, worker: Worker | None
) -> Drawn:
    with House.remembered(), timezone.override(House.get().zone):
        printout = lay_out(*arguments)
    html = printout.html()
    said = _AS_OF.sub("", html).replace(f"Journal {printout.anchor}", "")
    digest = canonical.sha256(said)
    if last and last.digest == digest and _is_in_journal(last.anchor):
        return last
    render = pdf.renderer(worker) if worker else typesetter.render
    return Drawn(printout.typeset(html, render), printout.anchor, digest)


def _is_in_journal(anchor: str) -> bool:
    """A restore may have taken its entry away."""
    entry = int(anchor.partition(":")[0])
    return entry <= journal.head().entry and journal.anchor(entry) == anchor
