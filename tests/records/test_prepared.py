"""A prepared queryset gives what the ORM gives."""

import pytest
from django.db.models import Model

from casino.house.remarks import MASK
from casino.house.rows import Prepared
from casino.records.models import Record, Status

pytestmark = pytest.mark.both_databases


def everything_in(row, above=()):
    """Its columns with their types, and the same of each related row that came with it."""
    if not isinstance(row, Model) or id(row) in above:
        return row
    columns = {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}
    related = {name: everything_in(each, (*above, id(row))) for name, each in row._state.fields_cache.items()}
    return columns, related, row._state.db, row._state.adding


@pytest.mark.parametrize(
    "queryset",
    [
        Record.objects.all,
        Record.objects.select_related,
        lambda: Record.objects.whole().select_related("replaces", "standing__voided_by__standing"),
        lambda: Record.objects.filter(form="void") | Record.objects.filter(standing__status=Status.VOID),
    ],
    ids=["plain", "with its parents", "with outer joins", "filtered"],
)
def test_it_reads_the_same_rows_with_the_same_masks_and_reads_them_afresh(pit, queryset):
    prepared = Prepared(queryset)
    assert prepared.all() == []
    pit.record_seals("AR2", "583126", "583127")
    pit.open("AR1")
    for _ in range(2):
        void = pit.void(pit.fill("AR1", {25: 20}), reason="Seal 583126 is worn")
    expected = list(queryset().order_by("pk"))
    assert list(map(everything_in, prepared.all())) == list(map(everything_in, expected))
    assert prepared.count() == len(expected)
    assert prepared.by_key([void.pk, 10**9])[void.pk].reason == f"Seal {MASK} is worn"
    assert prepared.among("form", ["fill"]) == [each for each in expected if each.form == "fill"]
    assert prepared.among("form", []) == []
