"""The alarms that have yet to end in a case or a written reason. To acknowledge one does not end it."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.urls import reverse

from casino.house.models import Staff, long_date
from casino.records.models import Notice
from casino.refusals import Refused
from surveillance.cases.models import AlarmReason, Case, CaseEntry
from surveillance.pairs.models import PairAlarm

# Each kind of notice that is an alarm, with its name and the name of the page that shows its figures.
ALARMS = {"luck": ("Luck or leak", "luck"), "wheel_bias": ("A wheel", "wheels"), "pair": ("A pair", "pairs")}


class Alarm(NamedTuple):
    notice: Notice
    pair: PairAlarm | None

    @property
    def title(self) -> str:
        return f"{self.pair.dealer} and {self.pair.player}" if self.pair else ALARMS[self.notice.kind][0]

    @property
    def text(self) -> str:
        if self.pair is None:
            return self.notice.text
        days = f"From {long_date(self.pair.since)} to {long_date(self.pair.until)}"
        return f"{days} they were together more than chance explains."

    @property
    def url(self) -> str:
        pair, page = self.pair, ALARMS[self.notice.kind][1]
        if pair is None:
            return reverse(page)
        query = {
            "since": pair.since,
            "until": pair.until,
            "dealer": pair.dealer.number,
            "player": pair.player.main_id,
        }
        return reverse(page, query=query)


def open_alarms(viewer: Staff) -> list[Alarm]:
    """Oldest first, without any about the viewer."""
    found = Notice.objects.filter(kind__in=list(ALARMS)).select_related("acknowledgement").order_by("pk")
    for model in (Case, CaseEntry, AlarmReason):
        found = found.exclude(Exists(model.objects.filter(alarm=OuterRef("pk"))))
    pairs = PairAlarm.objects.select_related("dealer", "player").in_bulk([each.pk for each in found])
    alarms = [Alarm(each, pairs.get(each.pk)) for each in found]
    return [each for each in alarms if not (each.pair and each.pair.dealer == viewer)]


def find_alarm(viewer: Staff, notice: Notice) -> Alarm:
    for alarm in open_alarms(viewer):
        if alarm.notice == notice:
            return alarm
    raise Refused("That is not an open alarm. It may have been dealt with. See Audit, Cases.", field="alarm")
