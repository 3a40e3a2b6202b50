"""Files that are too large or empty, tried against every reader."""

import pytest

from tests.tabular.files import saved
from tests.tabular.kinds import readers
from tests.tabular.readers import LOG, SPINS, STAFF, TALLY

pytestmark = pytest.mark.slow


@readers()
def test_what_is_past_a_limit_is_refused_whole_and_names_the_limit(api, reader):
    clean, megabytes = saved("csv", reader.table()), 9 if reader in (LOG, SPINS, TALLY) else 3
    vast = saved("xlsx", reader.table(), edit=lambda book: book.active.cell(5_000, 2_000, "x"))
    files = {f"over {megabytes} MB": clean + b" " * megabytes * 2**20, "cells": vast, "empty": b"\r\n"}
    if reader not in (SPINS, TALLY):
        files["over 20,000 characters"] = clean + b"x" * 20_001
    if reader is STAFF:
        # Its route takes the file inside JSON, which has a lower limit of its own.
        files["at most 2,097,152 bytes"] = files.pop("over 3 MB")
    for words, content in files.items():
        found = reader.preview(api, content)
        assert (found.ready, found.rows) == (False, [])
        assert words in found.said
