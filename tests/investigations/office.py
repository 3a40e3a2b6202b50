"""Plays cases and alarms through the operations, in few words."""

from datetime import timedelta
from decimal import Decimal

from casino.house.roles import MANAGERS, Role
from casino.records import journal, notices
from surveillance.cases import operations
from surveillance.pairs.models import PairAlarm
from tests.pit import DAY


class Office:
    def __init__(self, pit):
        self.pit = pit

    def _given(self, given):
        if "staff" in given:
            given["staff"] = [self.pit.person(number) for number in given["staff"]]
        if "owner" in given:
            given["owner"] = self.pit.person(given["owner"])
        return given | {name: Decimal(given[name]) for name in ("loss", "recovered") if name in given}

    def open(self, title="Late bets", account="Seen on camera 4", by="501", **given):
        return operations.open_case(self.pit.act(by), title=title, account=account, **self._given(given))

    def add(self, case, by="501", currency="USD", **given):
        money = self.pit.house.currencies[currency]
        return operations.add_to_case(self.pit.act(by), case=case.pk, currency=money, **self._given(given))

    def conclude(self, case, conclusion="Dismissed", outcome="proved", by="501", signer=None):
        found = {"outcome": outcome, "conclusion": conclusion, "signer": self.pit.signer(signer or by)}
        return operations.conclude_case(self.pit.act(by), case=case.pk, **found)

    def explain(self, alarm, reason="One high roller", by="501", signer=None):
        signer = self.pit.signer(signer or by)
        return operations.explain_alarm(self.pit.act(by), alarm=alarm, reason=reason, signer=signer)

    def alarm(self, kind="luck", text="AR1 lost more than luck explains."):
        with journal.writing("test", by=None, now=self.pit.now):
            return notices.alert(kind, text, to=MANAGERS | {Role.SURVEILLANCE})

    def pair_alarm(self, dealer, player):
        notice, days = self.alarm("pair", "A pair stands out."), {"since": DAY - timedelta(29), "until": DAY}
        with journal.writing("test", by=None, now=self.pit.now):
            journal.add(PairAlarm(notice=notice, dealer=self.pit.person(dealer), player=player, **days))
        return notice
