"""What the casino gives a witness, and what it shows of one."""

import hmac
from datetime import timedelta

import pytest
from django.utils import timezone

from casino.house.models import ApiToken
from casino.records import journal
from casino.records.models import JournalEntry
from office.safeguards.models import WitnessLook
from tests.api.caller import Caller
from tests.board.reading import words

pytestmark = pytest.mark.both_databases


def test_a_proof_rests_on_an_entrys_text_and_shows_none_of_it(house):
    last = JournalEntry.objects.latest("entry")
    answer = hmac.new(b"abc", last.text.encode(), "sha256").hexdigest()[:32]
    assert Caller().get("901", "journal/proofs", after=last.entry - 1, challenge="abc") == {
        "last": last.entry,
        "results": [{"entry": last.entry, "hash": last.hash, "answer": answer, "follows": True}],
    }
    assert journal.head().entry == last.entry


def test_managers_see_when_a_witness_last_looked_and_are_warned_when_it_stops(house):
    assert "No witness has looked yet" in words("701", "/overview/")
    Caller().get("501", "journal/proofs", challenge="abc")
    assert "A witness last looked on" in words("701", "/overview/")
    assert "No witness has looked" not in words("701", "/overview/")
    assert f"“Tests” of {house.staff['501']}" in words("701", "/setup/mail/")

    WitnessLook.objects.update(at=timezone.now() - timedelta(days=2))
    assert "No witness has looked since" in words("701", "/overview/")
    ApiToken.objects.all().delete()
    assert "No witness has looked since" not in words("701", "/overview/")
