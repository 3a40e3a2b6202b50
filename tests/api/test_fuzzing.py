"""A short, seeded run of Schemathesis over every operation. `python -m tests.api.fuzzing` is the long one."""

from collections import Counter

import pytest

from casino.records.verification import verify
from office.safeguards import operations
from tests.api.fuzzing.fuzzer import Fuzzer
from tests.house import PASSWORD, PIN
from tests.whole.tour import tour_of

pytestmark = pytest.mark.slow


@pytest.mark.both_databases
def test_no_request_gives_a_server_error_or_an_answer_outside_the_description(site, pit):
    tour_of(pit)
    fuzzer = Fuzzer(site.url, seed=1, pin=PIN, password=PASSWORD)
    fuzzer.run(examples=1, tries=3)
    print(fuzzer.report())
    assert not fuzzer.failures
    assert fuzzer.answers.keys() == fuzzer.operations.keys()
    # A run that was turned away at the door would prove nothing.
    assert len(fuzzer.never_taken) < len(fuzzer.operations) / 2
    assert sum(fuzzer.answers.values(), Counter())[401] < 5
    assert verify().findings == []


def test_no_made_up_value_is_tried_as_a_second_copys_target(site, pit, monkeypatch):
    tried = []
    monkeypatch.setattr(operations, "try_target", tried.append)
    fuzzer = Fuzzer(site.url, seed=1, pin=PIN, password=PASSWORD)
    fuzzer.run(examples=2, tries=3, only="second-copy")
    assert (tried, fuzzer.failures, len(fuzzer.answers)) == ([], {}, 4)
