import pytest

from tests.investigations.office import Office


@pytest.fixture
def office(pit):
    return Office(pit)
