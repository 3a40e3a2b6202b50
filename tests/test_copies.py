"""A copied scene must be the one that playing it would have made."""

import pytest

from casino.records.verification import verify
from floats.slips import operations as slips
from tests.copies import undone

pytestmark = pytest.mark.both_databases


def digest_of_an_opening(pit, **options):
    """It is salted, so only a copy has the same one."""
    with undone(pit):
        return pit.open("AR1", **options).digest


def test_a_scene_is_copied_whole_and_can_be_played_on(pit):
    first = digest_of_an_opening(pit)
    assert pit.open("AR1").digest == first
    assert pit.fill("AR1", {25: 20}).serial == 1
    assert verify().findings == []


def test_other_arguments_are_played_for_real(pit):
    assert digest_of_an_opening(pit) != digest_of_an_opening(pit, sign={"dealer": "302"})


def test_it_is_played_for_real_after_a_change_that_the_journal_does_not_show(pit):
    first = digest_of_an_opening(pit)
    account = pit.person("301").account
    account.pin_misses = 1
    account.save()
    assert digest_of_an_opening(pit) != first


def test_it_is_played_for_real_after_a_patch(pit, monkeypatch):
    first = digest_of_an_opening(pit)
    monkeypatch.setattr(slips, "request_fill", None)
    assert digest_of_an_opening(pit) != first
