from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from casino.records import signing
from casino.refusals import Refused
from floats.tills.operations import vouchers
from floats.tips import operations
from floats.tips.queries import Points
from office.setup.operations.staff import change_staff
from tables.staffing.operations.duty import add_hours
from tests.api.caller import Caller, signed_in
from tests.books.desk import assert_books_balance, currency_of
from tests.pages.posting import visit
from tests.pit import DAY, ZONE
from tests.reports.reading import csv_rows, words

LAST = DAY + timedelta(days=4)
# Hours on each of five days: 40, 37.5 and 20 in all, and a manager's.
HOURS = {"201": 8, "301": 7.5, "351": 4, "999": 8}


@pytest.fixture
def week(pit, desk):
    """A pool of 1,000. Inspectors have three points and dealers two."""
    pit.house.add_person("999", "duty_manager", "pit_boss")
    for role, points in (("inspector", 3), ("dealer", 2)):
        operations.set_tip_points(pit.act("701"), role=role, points=Decimal(points))
    desk.send(vouchers.take_money_in, 1000, kind="tips", details="The tip box at the door")
    pit.at(19, 13)
    pit.sign_off()
    for number, hours in HOURS.items():
        for day in range(14, 19):
            came = datetime(2026, 3, day, 13, tzinfo=ZONE)
            spell = {"arrived": came, "left": came + timedelta(hours=hours), "reason": "From the time sheet"}
            add_hours(pit.act("701"), staff=pit.person(number), **spell)
    return desk


def share_out(pit, until=LAST, **options):
    return pit.finish(
        operations.share_tips(pit.act("701"), currency=currency_of("USD"), until=until, **options)
    )


def payroll(record):
    file = Caller().client("901").get(f"/api/v1/tip-share-outs/{record.pk}/payroll.csv")
    return {
        row["staff_number"]: (row["hours"], row["points"], row["amount"]) for row in csv_rows(file.content)
    }


def test_a_pool_of_1000_gives_558_348_and_93_and_one_is_carried_forward(pit, week):
    assert payroll(share_out(pit)) == {
        "201": ("40.00", "3", "558.00"),
        "301": ("37.50", "2", "348.00"),
        "351": ("20.00", "1", "93.00"),
    }
    balances = week.balances()
    assert (balances["Liabilities:Tips"], balances["Liabilities:TipsShared"]) == (-1, -999)


def test_points_are_dated_and_a_persons_own_come_before_their_roles(pit, week):
    operations.set_tip_points(pit.act("701"), staff=pit.person("999"), points=Decimal(5), since=LAST)
    operations.set_tip_points(pit.act("701"), staff=pit.person("351"), points=Decimal(0), since=DAY)
    # 120, 75 and 40 of 235, rounded down to 5.
    shares = payroll(share_out(pit, unit=Decimal(5)))
    assert {number: share[2] for number, share in shares.items()} == {
        "201": "510.00",
        "301": "315.00",
        "999": "170.00",
    }
    with pytest.raises(Refused, match="has shared the tips up to 18 March"):
        operations.set_tip_points(pit.act("701"), role="dealer", points=Decimal(9), since=LAST)


def test_no_day_is_shared_twice_and_no_more_is_paid_than_was_shared(pit, week):
    shared = share_out(pit)
    with pytest.raises(Refused, match="covers the days up to 18 March"):
        share_out(pit, since=LAST)
    paying = {"kind": "tips", "details": "Payroll"}
    with pytest.raises(Refused, match=r"Only USD 999\.00"):
        week.send(vouchers.pay_money_out, 1000, **paying)
    week.send(vouchers.pay_money_out, 999, **paying)
    with pytest.raises(Refused, match="more paid in tips than has been shared"):
        pit.void(shared)
    assert_books_balance()


def test_each_person_reads_their_own_share_and_nobody_elses(pit, week):
    record = share_out(pit)
    printed = words(signed_in("301").get("/account/tips/pdf/").content)
    for text in (visit("301", "/account/tips/").text, printed, str(Caller().rows("301", "account/tips"))):
        assert ("348.00" in text, "558.00" in text) == (True, False)
    assert visit("301", record).status in (403, 404)


def test_the_api_gives_a_persons_shares_by_their_last_days(pit, week, monkeypatch):
    def last_days(by="301", **asked):
        return [[row["until"] for row in page] for page in Caller().pages(by, "account/tips", **asked)]

    share_out(pit)
    pit.start_day(next_day := LAST + timedelta(days=1), by="701")
    week.send(vouchers.take_money_in, 500, kind="tips", details="The door")
    pit.at(20, 13)
    came = datetime(2026, 3, 19, 13, tzinfo=ZONE)
    spell = {"arrived": came, "left": came + timedelta(hours=8), "reason": "From the time sheet"}
    add_hours(pit.act("701"), staff=pit.person("301"), **spell)
    pit.sign_off(next_day)
    share_out(pit, until=next_day)
    assert last_days() == [[str(next_day), str(LAST)]]
    monkeypatch.setattr("casino.web.pagination.DAYS_A_PAGE", 1)
    assert (last_days(), last_days("201")) == ([[str(next_day)], [str(LAST)]], [[str(LAST)]])
    assert last_days(since=next_day) == [[str(next_day)]]


def test_a_void_share_out_goes_back_into_the_pool(pit, week):
    pit.void(share_out(pit))
    assert week.balances()["Liabilities:Tips"] == -1000
    assert share_out(pit).amount == 99_900


@pytest.mark.parametrize("roles", [{"inspector"}, {"duty_manager"}])
def test_a_promotion_after_the_period_does_not_change_its_shares(pit, week, roles):
    change_staff(pit.act("701"), staff=pit.person("301"), roles=roles)
    change_staff(pit.act("701"), staff=pit.person("301"), roles={"pit_boss"})
    assert payroll(share_out(pit))["301"] == ("37.50", "2", "348.00")


def test_a_promotion_counts_from_its_own_day(pit, week):
    pit.at(18, 13)
    change_staff(pit.act("701"), staff=pit.person("301"), roles={"inspector"})
    pit.at(19, 13)
    # 30 hours at two points and 7.5 at three are 82.5, of 222.5.
    assert payroll(share_out(pit))["301"] == ("37.50", "2, then 3", "370.00")


def test_a_share_out_does_not_skip_days_that_had_tips_and_staff(pit, week):
    with pytest.raises(Refused, match="The tips since 14 March 2026 belong to those who worked then"):
        share_out(pit, since=LAST)


def test_skipped_days_are_signed_off_and_their_tips_go_on_if_nobody_has_hours_in_them(pit, desk):
    desk.send(vouchers.take_money_in, 1000, kind="tips", details="The door")
    pit.at(19, 13)
    came = datetime(2026, 3, 18, 13, tzinfo=ZONE)
    spell = {"arrived": came, "left": came + timedelta(hours=8), "reason": "From the time sheet"}
    add_hours(pit.act("701"), staff=pit.person("302"), **spell)
    with pytest.raises(Refused, match="14 March 2026 has not been signed off"):
        share_out(pit, since=LAST)
    pit.sign_off()
    assert share_out(pit, since=LAST).amount == 100_000


def test_a_share_out_is_not_signed_once_its_points_have_changed_and_the_only_manager_can_void_it(pit, week):
    waiting = operations.share_tips(pit.act("701"), currency=currency_of("USD"), until=LAST)
    pit.sign(waiting, "manager", "701")
    operations.set_tip_points(pit.act("701"), staff=pit.person("351"), points=Decimal(0), since=DAY)
    with pytest.raises(Refused, match="Hours or points have changed"):
        pit.finish(waiting)
    for number in ("501", "601", "999"):
        change_staff(pit.act("701"), staff=pit.person(number), active=False)
    voiding = pit.void(waiting, by="701", sign=False)
    signing.sign(pit.act("701"), shown=pit.shown(voiding), place="witness", signer=pit.signer("101"))
    assert pit.fresh(waiting).status == "void"


def test_a_promotion_on_the_morning_after_leaves_that_nights_points_alone(pit, desk):
    pit.open("BJ1")
    pit.at(15, 4)
    pit.close("BJ1")
    pit.at(15, 10)
    change_staff(pit.act("701"), staff=pit.person("101"), roles={"duty_manager"})
    assert [Points().of(pit.person("101"), DAY + timedelta(days=n)) for n in (0, 1)] == [1, 0]
