"""Nobody has to know an address: from each role's home, links lead to every form that the role may write."""

from contextlib import suppress
from datetime import timedelta

import pytest

from casino.house.models import Account
from casino.house.roles import Role
from casino.records.pins import check_pin
from casino.refusals import Refused
from casino.web.submissions import SUBMISSIONS
from office.safeguards.models import SecondCopy
from tables.breaks import operations as breaks
from tables.breaks.queries.proposals import PlanOptions
from tables.staffing.operations import duty
from tests import worked_day
from tests.clock import set_clock
from tests.whole.crawl import Crawl
from tests.whole.tour import PEOPLE, tour_of

# Those with most to reach each have a test, so that several processes can share them.
LEADERS = [Role.CASINO_MANAGER, Role.DUTY_MANAGER, Role.PIT_BOSS]
SHARES = {role.value: [role] for role in LEADERS} | {"others": [r for r in PEOPLE if r not in LEADERS]}
# The tour has tables open and forms unsigned.
AFTER_THE_CLOSE = ["sign-off", "withdraw-day"]


@pytest.fixture
def unreached(pit, page, site, monkeypatch):
    """Of these forms, as (code, from paper), those that a role may write and that no link takes it to."""

    def crawl(roles, forms):
        set_clock(monkeypatch, lambda: pit.now)
        faults = {}
        for role in roles:
            person = Crawl(page, site, pit.person(PEOPLE[role]).account)
            missing = person.find(form for form in forms if role in SUBMISSIONS[form[0]].roles)
            faults[role.value] = [*sorted(missing), *person.broken]
        return {role: found for role, found in faults.items() if found}

    return crawl


def give_every_form_a_subject(pit):
    """The tour, and what the forms that it lacks a subject for are about."""
    tour = tour_of(pit)
    tour.subjects()
    breaks.apply_plan(pit.act(), wish=PlanOptions())
    duty.report_for_duty(pit.act(), staff=pit.person("303"))
    duty.send_home(pit.act(), staff=pit.person("303"))
    SecondCopy.objects.create(pk=1, url="/mnt/backups", set_at=pit.now, next_at=pit.now)
    locked = pit.person("102")
    Account.objects.filter(staff=locked).update(totp_salt="1")
    while not Account.objects.get(staff=locked).pin_locked:
        with suppress(Refused):
            check_pin(locked, "0000", now=pit.now)


@pytest.mark.parametrize("share", SHARES)
def test_links_lead_from_home_to_every_form_that_a_role_may_write(pit, unreached, share):
    give_every_form_a_subject(pit)
    live = [(code, False) for code in SUBMISSIONS if code not in [*AFTER_THE_CLOSE, "month-close"]]
    on_paper = [(code, True) for code, entry in SUBMISSIONS.items() if entry.on_paper]
    assert unreached(SHARES[share], [*live, *on_paper]) == {}


def test_with_every_table_closed_and_the_day_signed_off_links_lead_to_what_can_still_be_written(
    pit, unreached
):
    worked_day.play(pit, sign_off=False)
    pit.house.add_person(PEOPLE[Role.COMPLIANCE], Role.COMPLIANCE)
    pit.admit_visitor()
    assert unreached(PEOPLE, [(code, False) for code in AFTER_THE_CLOSE]) == {}
    pit.sign_off()
    late = (
        "fill",
        "credit",
        "click",
        "rating",
        "shift-count",
        "dispute",
        "incident",
        "no-spin",
        "reshuffle",
        "dealer-error",
    )
    forms = [*((code, True) for code in late), ("start-day", False), ("correct-count", False)]
    assert unreached(PEOPLE, forms) == {}
    pit.now += timedelta(days=20)
    assert unreached(PEOPLE, [("month-close", False), ("opening-balance", False)]) == {}
