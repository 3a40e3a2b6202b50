"""All that is known of a player or a member of staff, as far as the viewer may see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from casino.house.models import Player, Staff
from casino.records.models import Record
from casino.records.players import entry_ids
from casino.records.queries import readable
from casino.records.record_types import RECORD_TYPES
from casino.web.pagination import highest_keys
from surveillance.cases.models import Case
from surveillance.cases.queries.cases import cases_about
from surveillance.log.models import WatchEntry
from surveillance.pairs.models import PairAlarm
from tables.disputes.models import Dispute
from tables.licences.models import Licence
from tables.logbook.models import Incident
from tables.staffing.models import Connection
from tables.staffing.queries.grades import declarations

MOST_FORMS = 40


@dataclass(frozen=True)
class Known:
    cases: Sequence[Case]
    alarms: Sequence[PairAlarm]
    connections: Sequence[Connection]
    # The latest incidents, notes, disputes and the like that are about them.
    forms: Sequence[Record]


def known_of_player(viewer: Staff, player: Player) -> Known:
    theirs = Q(player__in=entry_ids(player))
    own = (each.body for each in RECORD_TYPES.values() if each.on_players_page)
    forms = [(model, theirs) for model in (Incident, WatchEntry, Dispute, *own)]
    return _known(viewer, theirs, theirs, forms)


def known_of_staff(viewer: Staff, staff: Staff) -> Known:
    about, dealt = Q(staff=staff), Q(dealer=staff)
    return _known(
        viewer, about, dealt, [(Incident, about), (WatchEntry, about), (Dispute, dealt), (Licence, about)]
    )


def _known(viewer: Staff, about: Q, in_pairs: Q, forms: Iterable[tuple[Any, Q]]) -> Known:
    keys = [key for model, theirs in forms for key in highest_keys(model.objects.filter(theirs), MOST_FORMS)]
    alarms = PairAlarm.objects.filter(in_pairs).exclude(dealer=viewer).select_related("dealer", "player")
    return Known(
        list(cases_about(viewer, about)),
        list(alarms.order_by("-pk")),
        list(declarations().filter(about, active=True)),
        list(readable(viewer).filter(pk__in=keys).order_by("-pk")[:MOST_FORMS]),
    )
