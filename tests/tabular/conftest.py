import pytest

from casino.house.roles import Role
from surveillance.wheels.operations import add_wheel
from tests.api.caller import Caller
from tests.copies import built_once
from tests.house import build_house
from tests.tabular.readers import IVAN


def _house_of_the_files():
    house = build_house()
    for number, name in (("320", "Noor Adeyemi"), ("321", "Renée Dubois"), ("322", IVAN)):
        house.add_person(number, Role.DEALER, name=name)
    house.add_table("BJ2", "blackjack")
    add_wheel(house.act, name="W-1")
    return house


@pytest.fixture
def house(db):
    """The test house, with the people, the table and the wheel that the files name."""
    return built_once(_house_of_the_files)


@pytest.fixture
def api(house):
    return Caller()
