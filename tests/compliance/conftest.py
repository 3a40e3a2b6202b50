import pytest

from office.setup.operations.chips import add_preset_currency
from tests.books.desk import CashDesk
from tests.clock import set_clock
from tests.compliance.desk import hire_officer
from tests.players.desk import Desk


@pytest.fixture
def pit(pit, monkeypatch):
    """On the first day, with euros and a compliance officer. Pages go by the pit's clock."""
    set_clock(monkeypatch, lambda: pit.now)
    hire_officer(pit)
    pit.house.currencies["EUR"] = add_preset_currency(pit.house.act, code="EUR")
    pit.start_day()
    return pit


@pytest.fixture
def desk(pit):
    return Desk(pit)


@pytest.fixture
def till(pit):
    return CashDesk(pit)


@pytest.fixture
def wong(desk):
    return desk.add("Wong")
