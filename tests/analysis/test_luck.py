import re
from datetime import date, timedelta
from random import Random

import pytest

from casino.records.models import Notice
from casino.records.queries import open_notices_for
from casino.records.verification import verify
from office.luck import queries
from office.luck.tasks import check_luck
from office.reports.figures import Span
from surveillance.audit.operations.logs import remove_log
from tests.analysis.history import bring_in
from tests.api.caller import Caller, signed_in
from tests.audit.desk import Desk as AuditDesk
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk as PlayersDesk

MARCH = [date(2026, 3, day) for day in range(1, 14)]
BEFORE = [MARCH[0] - timedelta(days=ago) for ago in range(1, 151)]


def history(table, days, hold):
    """Drops of 10,000 whose wins swing by 1,000 either way."""
    return [f"{day},{table},10000,{hold * 100 + (1000 if n % 2 else -1000)}" for n, day in enumerate(days)]


def judged(**asked):
    found = Caller().get("501", "luck", **asked)
    return found | {"tables": {each["table"]: each for each in found["tables"]}}


@pytest.fixture
def leaking(pit):
    rows = [*history("AR1", BEFORE, 15), *history("AR1", MARCH, -15), *history("BJ1", BEFORE + MARCH, 15)]
    bring_in(pit, *rows, *history("AR2", MARCH, 15))
    pit.start_day()
    return pit


def test_each_table_gets_a_verdict_a_basis_and_days_to_review(leaking):
    found = judged()
    ar1, bj1, ar2 = (found["tables"][name] for name in ("AR1", "BJ1", "AR2"))
    assert [(each["verdict"], each["bases"]) for each in (ar1, bj1, ar2)] == [
        ("review", ["history"]),
        ("within", ["history"]),
        ("too_little", []),
    ]
    assert ar1["sentence"].startswith("AR1 lost USD 20,500, far below the ")
    assert (ar1["path"][-1]["win"], ar1["path"][-1]["expected"]) == ("-20500.00", "19500.00")
    assert "13 days against 150 earlier ones. Imported results are" in ar1["grounds"]
    assert [day["date"][-2:] for day in ar1["review"]] == ["01", "03", "05", "07"]
    assert (bj1["review"], ar2["path"], found["tested"]) == ([], [], 2)
    assert "60 earlier days, and there are none" in ar2["grounds"]
    assert [game["verdict"] for game in found["games"]] == ["review", "within", "too_little"]
    page = signed_in("701").get("/luck/").text
    assert ar1["sentence"] in page
    assert bj1["sentence"] not in page
    assert page.count('<figure class="chart"') == 1


def test_the_picture_has_every_table_and_each_opens_its_own_finding(leaking):
    found, screen = judged()["tables"], visit("701", "/luck/")
    assert "Review AR1 1–13 Mar 2026 · 1 of 2 tables within chance" in screen.text
    columns = r"Review the records 1 ?AR1 Below the band 0 .* 1 ?BJ1 .* Too little play to tell 1 ?AR2"
    assert re.search(columns, screen.text)
    for name, finding in found.items():
        (link,) = (link for link in screen.links if link.endswith(f"-{name}#finding"))
        assert finding["sentence"] in visit("701", f"/luck/{link}").text


@pytest.mark.both_databases
def test_managers_get_one_alarm_however_often_it_runs(leaking):
    for _ in range(2):
        check_luck()
    (alarm,) = open_notices_for(leaking.person("601"))
    assert alarm.text.startswith("Luck or leak, March 2026: AR1 lost")
    assert not open_notices_for(leaking.person("101"))
    Caller().post("601", "acknowledgements", notice=alarm.pk)
    leaking.start_day(DAY + timedelta(days=1))
    check_luck()
    assert Notice.objects.filter(kind="luck").count() == 1
    assert verify().findings == []


@pytest.mark.slow
def test_a_small_leak_at_every_table_shows_in_their_game(pit):
    tables = ["AR1", *(pit.house.add_table(f"R{n}").name for n in range(5))]
    bring_in(pit, *(row for name in tables for row in history(name, BEFORE, 15) + history(name, MARCH, 9)))
    pit.start_day()
    found = judged()
    assert "review" not in {table["verdict"] for table in found["tables"].values()}
    assert ([game["verdict"] for game in found["games"]], found["tested"]) == (["review"], 7)


def test_nothing_to_judge(pit):
    check_luck()
    assert not Notice.objects.exists()
    assert "Too little play to tell" in signed_in("701").get("/luck/?span=quarter").text


def test_a_corrected_log_takes_the_place_of_the_first(pit):
    pit.start_day()
    for net in (170, 340):
        AuditDesk(pit).audit(
            f"AR1,2,2026-03-14 14:02,301,A,17,10,17,{net}", "AR1,3,2026-03-14 14:04,301,A,17,10,5,-10"
        )
    check_luck()
    (bets,) = queries.read_sources(Span(DAY, DAY)).bets.values()
    assert (bets.rounds, bets.result) == (2, -330_00)


@pytest.mark.slow
def test_recorded_bets_come_first_and_overlapping_logs_count_once(pit):
    rng, log, counts = Random(1), [], []
    for day in MARCH[:6]:
        spins = [rng.randrange(37) for _ in range(100)]
        nets = [10 if 1 <= number <= 18 else -10 for number in spins]
        log += [
            f"AR1,{day.day}-{n},{day} {14 + n // 60}:{n % 60:02},301,A,1-18,10,{number},{net}"
            for n, (number, net) in enumerate(zip(spins, nets, strict=True))
        ]
        # Chips go missing that no round accounts for.
        counts.append(f"{day},AR1,1000,{-sum(nets) - 300}")
    bring_in(pit, *counts, *history("AR1", BEFORE, 15))
    pit.start_day()
    whole = AuditDesk(pit).audit(*log)
    AuditDesk(pit).audit(*log[:150])
    check_luck()
    ar1 = judged()["tables"]["AR1"]
    assert (ar1["verdict"], ar1["bases"]) == ("review", ["bets"])
    assert "600 logged rounds on 6 days" in ar1["grounds"]
    # An even chance gives the house one stake in 37.
    assert ar1["path"][-1]["expected"] == f"{600 * 10 / 37:.2f}"
    remove_log(pit.act("501"), log=whole, reason="Wrong table")
    assert judged()["tables"]["AR1"]["bases"] == ["history"]


@pytest.mark.slow
def test_ratings_and_dealers_from_days_that_were_played(pit):
    desk, par = PlayersDesk(pit), pit.par("AR1")
    pit.now = pit.now.replace(month=2, day=9)
    player = desk.add("Regular")
    for n in range(25):
        day = date(2026, 2, 9) + timedelta(days=n)
        pit.now = pit.now.replace(month=day.month, day=day.day, hour=13)
        pit.start_day(day)
        dealer = "301" if n % 2 else "302"
        pit.open("AR1", sign={"dealer": dealer}, dealer=pit.person(dealer))
        desk.buy(player, "AR1", 200)
        pit.now += timedelta(hours=1)
        desk.rate(player, "AR1", average_bet=37, rounds=100, minutes=60)
        par[100] -= 1 if n % 2 else 2
        pit.close("AR1", par)
        pit.soft_count("AR1", {100: 2})
    pit.start_day(date(2026, 3, 6))
    ar1 = judged()["tables"]["AR1"]
    assert (ar1["verdict"], ar1["bases"], ar1["path"][-1]["expected"]) == ("within", ["ratings"], "500.00")

    found = judged(span="quarter")
    assert found["dealers_tested"] == 2
    (dealer,) = found["dealers"]
    assert (dealer["staff"], len(dealer["review"])) == ("302", 4)
    check_luck()
    assert all("302" not in notice.text for notice in Notice.objects.filter(kind="luck"))
    assert Notice.objects.filter(kind="luck", text__contains="one dealer").count() == 1
