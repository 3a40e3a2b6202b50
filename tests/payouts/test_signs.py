import io
from decimal import Decimal

import pytest
from pypdf import PdfReader

from casino.rules import games
from casino.web import pdf
from office.setup.operations.floor import change_table
from office.setup.operations.games import change_game, copy_game
from tables.payouts.queries import rules_at
from tests.api.caller import signed_in


def test_a_sign_is_one_page_of_the_tables_own_odds_and_limits(house):
    own = copy_game(
        house.act, based_on="ultra-roulette", name="u", title="<b>Gold", currency=house.currencies["USD"]
    )
    change_game(house.act, game=own, dozen_minimum=Decimal(10), dozen_maximum=Decimal(300))
    table = change_table(house.act, table=house.tables["AR1"], rules="u")
    response = signed_in("201").get(f"/api/v1/table-rules/{rules_at(table).row.pk}/pdf/")
    [page] = PdfReader(io.BytesIO(response.content)).pages
    text = " ".join(page.extract_text().split())
    for words in (
        "<b>Gold",
        "Straight 30 to 1 1 25",
        "Split 17 to 1 1 50",
        "Dozen 2 to 1 10 300",
        "5 revolutions",
    ):
        assert words in text
    assert "Straight pays" not in text


def test_without_pango_the_sign_is_a_page_and_an_earlier_one_can_still_be_read(house, monkeypatch):
    monkeypatch.setattr(pdf, "_has_pango", [False])
    table, client = house.tables["BJ1"], signed_in("201")
    address, first = f"/payouts/{table.pk}/rules/pdf/", rules_at(table).row.pk
    change_table(house.act, table=table, maximum=Decimal(500))
    assert "Maximum 500 a box" in client.get(address).text
    assert "Maximum 200 a box" in client.get(address, {"rules": first}).text
    assert client.get(address, {"rules": "x"}).status_code == 404


@pytest.mark.parametrize("game", games.GAMES.values(), ids=games.GAMES)
def test_a_sign_without_odds_loses_only_the_lines_that_its_tables_give(game):
    kinds = [
        "Straight",
        "Split",
        "Street",
        "Corner",
        "Top line",
        "Six line",
        "Column",
        "Dozen",
        "Even chance",
    ]
    rows = kinds if games.family_of(game) == "roulette" else [hand for hand, _ in games.pay_table(game)]
    tabled = tuple(f"{row} pays " for row in rows)
    assert games.sign(game, with_odds=False) == [
        line for line in games.sign(game) if not line.startswith(tabled)
    ]
