import json
from difflib import unified_diff

import pytest

from casino.house import hashing
from casino.house.models import Account
from casino.records import journal
from casino.records.verification import verify
from tests.api.caller import Caller
from tests.house import PIN
from tests.stored import pins


@pytest.fixture
def outside_a_transaction(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        yield


@pytest.mark.parametrize("name", pins.PINS)
def test_it_is_as_it_was_pinned(name, outside_a_transaction):
    changes = list(unified_diff(pins.read(name), pins.PINS[name](), lineterm="", n=8))
    assert not changes, "\n".join(changes[:200])


@pytest.mark.slow
def test_every_key_of_a_stored_casino_still_gives_its_first_answer(outside_a_transaction):
    calls = [json.loads(line) for line in pins.read("keyed-calls.jsonl.gz")]
    assert len({call["route"] for call in calls}) >= 20
    with pins.opened(pins.PINNED / "keyed-casino.sql.gz"):
        # Its PINs were hashed with another pepper.
        Account.objects.update(pin_hash=hashing.hash_pin(PIN))
        api, anchor = Caller(), journal.anchor()
        for call in calls:
            answer = api.post(call["by"], call["route"], key=call["key"], **call["body"])
            assert [each.get("id") for each in answer.get("records", [answer])] == call["ids"], call
        other = api.post("101", "fills", 409, key="double-tap", table="AR1", chips={"25": 81, "100": 20})
        assert other["code"] == "key_reused"
        assert journal.anchor() == anchor
        assert not verify().findings
