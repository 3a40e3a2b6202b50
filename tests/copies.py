"""A casino that takes long to build is built once in each process, and its rows copied into later tests."""

import pickle

from django.apps import apps
from django.db import transaction

from casino.house import rows
from casino.house.kinds import Evidence, State, Working
from casino.records.models import Head

_BUILT = {}


def built_once(build):
    """What `build()` returns, with the rows that it writes into an empty casino."""
    if build not in _BUILT:
        answer = build()
        models = [m for m in apps.get_models() if issubclass(m, Evidence | State | Working)]
        _BUILT[build] = pickle.dumps(
            (answer, [row for m in models for row in m._base_manager.order_by("pk")])
        )
        return answer
    answer, written = pickle.loads(_BUILT[build])
    with transaction.atomic():
        for row in written:
            if isinstance(row, Head):
                Head.objects.update(entry=row.entry, hash=row.hash)
            else:
                rows.insert(row)
    return answer
