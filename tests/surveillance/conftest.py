import pytest

from tests.surveillance.room import Room


@pytest.fixture
def room(house):
    return Room(house)
