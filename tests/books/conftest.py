import pytest

from tests.books.desk import CashDesk, assert_books_balance
from tests.clock import set_clock


@pytest.fixture
def closed(pit, monkeypatch):
    """The cash desk on the first day, before its books are opened. Pages go by the pit's clock."""
    set_clock(monkeypatch, lambda: pit.now)
    pit.start_day()
    return CashDesk(pit)


@pytest.fixture
def desk(closed):
    """401 holds the main till, with USD 20,000 in cash and 50,000 in chips."""
    closed.open_books()
    return closed


@pytest.fixture
def balanced(db):
    """Whatever the test has done, the books balance at its end."""
    yield
    assert_books_balance()
