from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import FLOOR_READERS, WORKERS
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.live import render_live
from office.board.links import Linker
from office.days.queries import last_handover, open_items_besides_messages
from office.hourly.asking import pit_in
from tables.floor.models import Pit
from tables.logbook import queries
from tables.logbook.submissions import ADDRESSEES

LATELY = 8


@allow(FLOOR_READERS)
def book(request: HttpRequest) -> HttpResponse:
    pits = list(Pit.objects.filter(active=True).select_related("shift__day"))
    pit = pit_in(request.GET) or _own_pit(staff_of(request), pits)
    params = {"pit": pit.name} if pit else {}
    return render_live(request, "logbook/messages.html", lambda: _read(request, pit, pits), **params)


def _own_pit(staff: Staff, pits: list[Pit]) -> Pit | None:
    """The one that they are in charge of, or inspect in. Otherwise the first."""
    inspected = set(Pit.objects.filter(tables__inspector=staff).values_list("pk", flat=True))
    return min(pits, key=lambda pit: (pit.boss_id != staff.pk, pit.pk not in inspected), default=None)


def _read(request: HttpRequest, pit: Pit | None, pits: list[Pit]) -> dict[str, Any]:
    if pit is None:
        return {}
    linker = Linker(staff_of(request).roles, f"{request.path}?{urlencode({'pit': pit.name})}")
    finished = queries.finished(queries.all_messages().filter(pit=pit)).order_by("-pk")
    gathered = groupby(open_items_besides_messages(pit), lambda item: item.group)
    return {
        "pit": pit,
        "pits": pits,
        "here": linker.here,
        "write": linker.entry("message", pit=pit.name),
        "key": submission_key(),
        "roles": ADDRESSEES,
        "people": [person for person in active_staff().order_by("name") if person.holds(WORKERS)],
        "open": [
            (thread, linker.entry("message-done", message=thread.message.pk), submission_key())
            for thread in queries.open_threads(pit)
        ],
        "finished": queries.threads(finished[:LATELY]),
        "groups": [(group, list(items)) for group, items in gathered],
        "handover": last_handover(pit),
        "hand_over": linker.entry("handover", pit=pit.name) if pit.shift else "",
    }
