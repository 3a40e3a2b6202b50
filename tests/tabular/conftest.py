import io
from dataclasses import asdict

import pytest

from casino.house.roles import Role
from casino.tabular import unpack, workbooks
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


@pytest.fixture
def unpacked_here(monkeypatch):
    """Workbooks are unpacked by the same code, but in this process. Starting one takes ten times as long."""

    def unpack_here(file, target, bounds):
        file.seek(0)
        text = io.StringIO()
        assert unpack.write_sheets(file.read(), text, **asdict(bounds)) == 0
        target.write(text.getvalue().encode())

    monkeypatch.setattr(workbooks, "_unpack", unpack_here)
