"""A plain list, a numbered list and a tally are never taken for one another."""

from collections import Counter
from io import BytesIO
from random import Random

import pytest

from casino.rounds.spins import Spins
from casino.tabular import Importer, Unusable
from tests.tabular.files import saved
from tests.wheels.test_reading import read


def outcome(lines):
    """The spins in order, their counts if they have no order, or None for a refusal."""
    try:
        with Importer(BytesIO("\n".join(lines).encode())) as importer:
            spins = Spins(importer)
        importer.report.check()
    except Unusable:
        return None
    return spins.numbers if spins.in_order else Counter(spins.numbers)


def spun(random, count):
    return [str(random.randrange(37)) for _ in range(count)]


@pytest.mark.parametrize("seed", range(20))
def test_a_plain_list_is_read_whatever_its_width(seed):
    random = Random(seed)
    spins, width = spun(random, random.choice([8, 37, 74, 200])), random.choice([1, 2, 3, 37])
    assert outcome(",".join(spins[at : at + width]) for at in range(0, len(spins), width)) == spins


@pytest.mark.parametrize("seed", range(20))
def test_the_numbers_of_a_numbered_list_are_never_spins_or_counts(seed):
    random = Random(seed)
    spins = spun(random, random.choice([4, 8, 25]))
    rows = [f"{n},{spin}" for n, spin in enumerate([*spins, "no spin"], random.choice([0, 1, 7]))]
    if len(spins) > 4 and seed % 2:
        rows, spins = rows[::-1], spins[::-1]
    for heading in ("Spin,Result", "Spins,Number", "Count,Result", "Number,Result"):
        assert outcome([heading, *rows]) == spins
    for lines in (rows, [*rows, "Total,9"], ["Number,Winner", *rows]):
        assert outcome(lines) is None


@pytest.mark.parametrize("seed", range(20))
def test_a_tally_is_never_read_as_a_list(seed):
    random = Random(seed)
    counts = Counter(spun(random, random.choice([60, 300])))
    rows = [f"{number},{count}" for number, count in (counts.most_common() if seed % 2 else counts.items())]
    assert outcome(["Number,Count", *rows]) == counts
    for heading in ("", "Number,Anzahl"):
        assert outcome([heading, *rows]) is None
    assert outcome(["Frequency", *map(str, counts.values())]) is None


def test_a_short_tally_is_not_a_numbered_list():
    assert outcome(["Number,Count", "17,3", "5,2", "8,1"]) == {"17": 3, "5": 2, "8": 1}


def test_spins_beside_the_word_total_are_not_left_out():
    with pytest.raises(Unusable, match="Line 2: “total”"):
        read("5 5\n17 0 32 total 3")


def test_a_sheet_of_notes_is_not_another_list():
    assert read(saved("xlsx", [["Read me first"]], [[17], [0]])) == ["17", "0"]


def test_a_title_that_holds_a_number_is_named_as_left_out():
    with Importer(BytesIO(b"Wheel 4\n17 0")) as importer:
        Spins(importer)
    assert "Line 1 (Wheel 4)" in " ".join(importer.report.remarks)
