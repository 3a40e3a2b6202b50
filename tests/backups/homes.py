"""Stored casinos, and backups taken apart as docs/reference/formats.md describes them."""

import gzip
import hashlib
import json

from django.utils import timezone

from casino.backup import recovery
from casino.records import journal


def keep_a_key():
    """In the tests' own database. It replaces any that is kept already."""
    key = recovery.offer(now=timezone.now())
    with journal.writing("keep_recovery_key", by=None, now=timezone.now()):
        recovery.keep(key)
    return recovery.text_of(key)


class Opened:
    def __init__(self, path):
        self.header, *lines, _ = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
        self.headings, self.rows = {}, {}
        for line in lines:
            if isinstance(line, dict):
                name = line["table"]
                self.headings[name], self.rows[name] = line, []
            else:
                self.rows[name].append(dict(zip(dict(self.headings[name]["columns"]), line, strict=True)))

    def row(self, table, **equal):
        return next(row for row in self.rows[table] if equal.items() <= row.items())

    def rebuild_journal(self):
        """As a forger would, having changed an entry's text."""
        last = "0" * 64
        for entry in self.rows["journal"]:
            last = entry["hash"] = hashlib.sha256((last + entry["text"]).encode()).hexdigest()
        self.rows["journal_head"][0] |= {"entry": entry["entry"], "hash": last}
        self.header["anchor"] = f"{entry['entry']}:{last}"

    def save(self, path):
        """With its checksums worked out again."""
        lines = [self.header]
        for name, rows in self.rows.items():
            lines += [self.headings[name], *(list(row.values()) for row in rows)]
        body = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()
        path.write_bytes(
            gzip.compress(body + b'{"sha256":"%s"}\n' % hashlib.sha256(body).hexdigest().encode(), 1)
        )
        return path
