from datetime import datetime, timedelta
from decimal import Decimal

from casino.house.models import Player
from casino.records.models import Record
from floats.ledger.operations import set_account_code
from floats.tax.operations import set_tax_rule
from floats.tills.operations import front_money, setup
from floats.tips.operations import set_tip_points, share_tips
from tables.staffing.operations.duty import add_hours
from tests.books.desk import CashDesk, currency_of
from tests.pit import DAY, ZONE
from tests.whole.roles import CA, EVERYONE, MANAGERS, OVERSIGHT, RESULTS

AT_THE_DESK, DESK_READERS = MANAGERS | {CA}, OVERSIGHT | {CA}
SUBMISSIONS = [
    ("opening-balance", "opening-balances", AT_THE_DESK),
    ("till-count", "till-counts", AT_THE_DESK),
    ("currency-exchange", "currency-exchanges", AT_THE_DESK),
    ("front-money-deposit", "front-money-deposits", AT_THE_DESK),
    ("front-money-withdrawal", "front-money-withdrawals", AT_THE_DESK),
    ("front-money-held", "front-money-held", AT_THE_DESK),
    ("debt-repayment", "debt-repayments", AT_THE_DESK),
    ("debt-set-off", "debt-set-offs", AT_THE_DESK),
    ("debt-write-off", "debt-write-offs", MANAGERS),
    ("payment-failure", "payment-failures", MANAGERS),
    ("money-transfer", "money-transfers", AT_THE_DESK),
    ("expense", "expenses", AT_THE_DESK),
    ("money-in", "money-in", AT_THE_DESK),
    ("money-out", "money-out", AT_THE_DESK),
    ("counterfeit", "counterfeits", AT_THE_DESK),
    ("float-make-up", "float-make-ups", AT_THE_DESK),
    ("exchange-rates", "exchange-rates", MANAGERS),
    ("add-till", "setup/tills", MANAGERS),
    ("change-till", "setup/till-changes", MANAGERS),
    ("add-method", "setup/payment-methods", MANAGERS),
    ("change-method", "setup/payment-method-changes", MANAGERS),
    ("desk-limits", "setup/desk-limits", MANAGERS),
    ("account-code", "setup/account-codes", MANAGERS),
    ("tip-points", "setup/tip-points", MANAGERS),
    ("tip-share-out", "tip-share-outs", MANAGERS),
    ("tax-rule", "setup/tax-rules", MANAGERS),
    ("tax-return", "tax-returns", MANAGERS),
    ("month-close", "month-closes", MANAGERS),
]
PAGES = {
    "/cash-desk/ /cash-desk/settings/ /cash-desk/front-money/": DESK_READERS,
    "/cash-desk/front-money/{pk}/ /cash-desk/front-money/{pk}/pdf/": DESK_READERS,
    "/books/ /books/pdf/ /books/proof/ /books/proof/pdf/ /books/ledger.{kind}": OVERSIGHT,
    "/books/statement/ /books/statement/pdf/ /tips/ /tax/": OVERSIGHT,
    "/account/tips/ /account/tips/pdf/": EVERYONE,
}
API = {
    "cash-desk/ front-money/ front-money/{id}/": DESK_READERS,
    "rates/": RESULTS | {CA},
    "books/trial-balance/ books/proof/ books/statement/ books/ledger.csv books/ledger.beancount": OVERSIGHT,
    "tip-points/ tip-share-outs/{id}/payroll.csv taxes/": OVERSIGHT,
    "account/tips/": EVERYONE,
}
DEPOSITOR, TAX = "Mrs Okoth", "Gaming tax"


def dress(tour):
    pit, desk, usd = tour.pit, CashDesk(tour.pit), currency_of("USD")
    setup.add_till(pit.act("701"), name="Two")
    desk.rates("TZS", "0.00038", "0.00042", "0.0004")
    desk.open_books(more={"Liabilities:Tips": 900})
    set_account_code(pit.act("701"), account="Income:Win", code="4000")
    rule = {"name": TAX, "period": "week", "rate": Decimal(18), "days_to_pay": 7, "all_currencies": False}
    set_tax_rule(pit.act("701"), currency=usd, since=DAY - timedelta(days=6), **rule)
    set_tip_points(pit.act("701"), staff=pit.person("302"), points=Decimal(2))
    came = datetime(2026, 3, 14, 12, tzinfo=ZONE)
    hours = {"arrived": came, "left": came + timedelta(hours=8), "reason": "Not noted"}
    add_hours(pit.act("701"), staff=pit.person("301"), **hours)
    pit.finish(share_tips(pit.act("701"), currency=usd, since=DAY, until=DAY))
    grow(tour, "0")


def grow(tour, name):
    pit, desk = tour.pit, CashDesk(tour.pit)
    for player in (desk.player(DEPOSITOR), desk.player(f"Depositor {name}")):
        desk.deposit(player, 900, method=desk.method(), reference=f"D{player.pk}-{name}")
        paid = desk.buy_in(200, player=player, method=desk.method(), reference=f"B{player.pk}-{name}")
        front_money.fail_payment(pit.act("701"), payment=paid, reason="Reversed", signer=pit.signer("701"))
    desk.expense(40)
    desk.cash_out(150)
    desk.count(19_000, 40_000)


def _last(form):
    return Record.objects.filter(form=form).latest("pk").pk


def subjects(tour):
    theirs = {"player": Player.objects.get(name=DEPOSITOR).pk, "currency": "USD"}
    return {
        **dict.fromkeys(
            ["front-money-withdrawal", "debt-repayment", "debt-set-off", "debt-write-off"], theirs
        ),
        "opening-balance": {"replaces": _last("opening_balance")},
        "till-count": {"till": "Main"},
        "change-till": {"till": "Two"},
        "change-method": {"method": "Mobile money"},
        "payment-failure": {"payment": _last("front_money_deposit")},
        "float-make-up": {"float": tour.pit.table("SEALED").home_float.number},
        "exchange-rates": {"currency": "TZS"},
        "tax-return": {"tax": TAX},
        "month-close": {"month": "2026-03"},
    }


def addresses(tour):
    player, span = Player.objects.get(name=DEPOSITOR).pk, "since=2026-03-15&until=2026-03-15"
    theirs = ("/cash-desk/front-money/{pk}/", "/cash-desk/front-money/{pk}/pdf/", "/api/v1/front-money/{id}/")
    statements = ("/books/statement/", "/books/statement/pdf/", "/api/v1/books/statement/")
    payroll = "/api/v1/tip-share-outs/{id}/payroll.csv"
    return {
        **{route: route.format(pk=player, id=player) for route in theirs},
        **{route: f"{route}?account=Assets:Tills&currency=USD&{span}" for route in statements},
        payroll: payroll.format(id=_last("tip_share_out")),
    }
