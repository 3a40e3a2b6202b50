import pytest

from tests.disputes.desk import Desk


@pytest.fixture
def desk(pit):
    """AR1 is open. Its limits are 1 to 25."""
    pit.open("AR1")
    return Desk(pit)
