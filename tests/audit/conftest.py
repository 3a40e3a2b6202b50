import pytest

from tests.audit.desk import Desk


@pytest.fixture
def desk(pit):
    """On 14 March, with the day begun."""
    pit.start_day()
    return Desk(pit)
