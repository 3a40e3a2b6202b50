import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages.posting import chips, visit

FILL = "/do/fill/?table=AR1"


@pytest.fixture
def page(pit):
    """AR1 has sent back three stacks of 25s, and one stack is on its way to it."""
    pit.open("AR1")
    pit.credit("AR1", {25: 60})
    pit.fill("AR1", {25: 20}, sign=False)
    return visit("101", FILL)


@pytest.mark.parametrize(("typed", "status"), [(None, 200), ({25: 0}, 400), ({100: 5000}, 409)])
def test_the_page_proposes_what_restores_par_and_again_after_a_refusal(page, typed, status):
    shown = page.send(chips(typed)) if typed else page
    assert shown.status == status
    assert shown.text.count("Already on its way") == 1
    assert "Restore par 25 × 40 = 1,000.00" in shown.text
    assert json.loads(shown.proposals[0])["chips:2500:stacks"] == ["2"]
    assert "Early" in shown.html.partition('name="period"')[2].partition("</select>")[0]


def test_a_valid_fill_does_not_read_what_only_the_page_shows(page):
    with CaptureQueriesContext(connection) as sent:
        assert page.client.post(FILL, page.inputs | chips({25: 20})).status_code == 302
    assert not [query for query in sent if "slip_parking" in query["sql"] or "float_count" in query["sql"]]
