import pytest

from casino.house.models import Player
from casino.house.roles import Role
from casino.records import players
from tests.api.caller import Caller, signed_in
from tests.browsing import sign_in_as
from tests.logbook import desk

pytestmark = pytest.mark.both_databases

# As it was written, and as someone else types it.
SPELLINGS = [
    ("Émile", "émile"),
    ("Émile", "EMILE"),
    ("Emile", "émile"),
    ("E\u0301mile", "Émile"),
    ("Nguyễn", "nguyen"),
    ("STRAẞE", "strasse"),
    ("Strasse", "straße"),
    ("Łukasz Søren", "lukasz soren"),
    ("Işık", "ISIK"),
    ("ΟΔΥΣΣΈΑΣ", "οδυσσεας"),
    ("ПЁТР", "петр"),
    ("ＡＲ１ №5", "ar1 no5"),
    ("陳美玲", "美玲"),
    ("100% of it_twice \\", "% OF IT_TWICE \\"),
]


def incidents(**filters):
    return [row["account"] for row in Caller().rows("601", "incidents", **filters)]


@pytest.mark.slow
def test_incidents_and_search_find_words_whatever_their_case_and_accents(pit):
    pit.start_day()
    reports = {text: desk.report(pit, account=f"Seen with {text} today") for text in dict(SPELLINGS)}
    for written, typed in SPELLINGS:
        assert f"Seen with {written} today" in incidents(words=typed), typed
        hits = Caller().get("601", "search", q=typed)["records"]
        assert reports[written].pk in [hit["id"] for hit in hits], typed
    assert len(incidents(words="emile")) == 3
    assert "Seen with Émile" in signed_in("601").get("/incidents/", {"words": "émile"}).text
    for other in ("emilie", "e_ile", "e%e", "e.ile", "\u0301"):
        assert incidents(words=other) == [], other


def test_the_staff_list_and_the_change_log_ignore_case_and_accents(pit):
    pit.house.add_person("304", Role.DEALER, name="Émile Zoë")
    for path in ("/setup/staff/", "/setup/changes/"):
        assert "Émile Zoë" in signed_in("701").get(path, {"q": "émile zoe"}).text
        assert "Émile Zoë" not in signed_in("701").get(path, {"q": "emilie"}).text
    assert len(Caller().rows("701", "setup/changes", subject="EMILE")) >= 1


def test_a_table_pit_shift_or_staff_number_is_named_in_any_case(pit):
    salon = pit.house.add_pit("Salón")
    pit.house.add_table("Privé", pit=salon)
    dealer = pit.house.add_person("D7", Role.DEALER)
    pit.start_day()
    pit.open("Privé")
    desk.report(pit, account="Here", table="Privé", staff=dealer)
    desk.report(pit, account="Elsewhere", table="AR1")
    assert incidents(table="PRIVE") == incidents(pit="salon") == incidents(staff="d7") == ["Here"]
    assert incidents(table="Priv") == []
    ask = Caller()
    assert len(ask.rows("601", "records", form="incident", table="prive", shift="ÉARLY")) == 1
    assert [row["name"] for row in ask.rows("601", "tables", name="prive")] == ["Privé"]
    assert [row["table"] for row in ask.rows("601", "daily-results", table="prive")] == ["Privé"]
    assert [thing["name"] for thing in ask.get("601", "search", q="prive")["things"]] == ["Privé"]
    assert ask.get("601", "hourly", pit="SALON") == ask.get("601", "hourly", pit="Salón")


def test_two_tables_that_differ_only_by_an_accent_are_still_told_apart(pit):
    for name in ("Privé", "Prive"):
        pit.house.add_table(name)
    found = [
        [row["name"] for row in Caller().rows("601", "tables", name=n)] for n in ("Privé", "Prive", "PRIVE")
    ]
    assert (found[0], found[1], set(found[2])) == (["Privé"], ["Prive"], {"Privé", "Prive"})


def test_a_player_stored_with_a_stroked_letter_is_found_with_or_without_it(pit):
    Player.objects.bulk_create([Player(name="Søren", search_text=" søren  ")])
    assert [[player.name for player in players.find(typed)] for typed in ("SØREN", "soren")] == [
        ["Søren"]
    ] * 2


def test_the_keypad_finds_a_name_typed_without_its_accents(pit, page, site):
    pit.house.add_person("304", Role.DEALER, name="Zoë Søren")
    pit.start_day()
    sign_in_as(page, site, pit.person("101").account)
    page.goto("/do/incident/")
    find = page.locator("[data-find]")
    find.evaluate("input => input.closest('details')?.setAttribute('open', '')")
    find.fill("zoe soren")
    (name,) = find.locator("..").locator("label:visible").all_inner_texts()
    assert "Zoë Søren" in name
