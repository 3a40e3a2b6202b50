"""One address for each kind of page and list in a practice casino, with someone who may open it.

They are found by following every link from every route, and by trying each filter of each list.
"""

import re
from collections import Counter, deque
from collections.abc import Iterator
from html import unescape
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from django.test import Client
from django.urls import Resolver404, resolve

from casino.house.models import Account, Day
from casino.records.models import Record
from floats.tills.models import PlayerMoney
from floats.tips.models import ShareOut
from office.suspicions.models import Suspicion
from surveillance.audit.models import RoundLog
from surveillance.cases.models import Case
from tables.disputes.models import Dispute
from tables.players.models import Rating
from tests.whole.tour import routes

# A manager, surveillance, a pit boss, a cashier, a counter, a dealer, an auditor and the compliance officer.
PEOPLE = ("701", "501", "102", "401", "801", "301", "901", "951")
RECENT = 2000
# These differ with who asks.
PERSONAL = ("/waiting/", "/registers/", "/account/tips/", "/api/v1/waiting/", "/api/v1/notices/")
PERSONAL += ("/api/v1/records/", "/api/v1/account/tips/")
# Nothing is read for these, or they are drawn, which takes far longer than any reading.
LEFT_OUT = re.compile(r"pdf/?$|^/blank-forms/.|/blank/|^/sign-|^/trust/|/schema/|/docs/|/sheet/|/two-step/")
# The parts of an address whose values change what is read, and those that change nothing of it.
TELLING = ("register", "span", "against", "status", "open", "order", "signed_off", "q", "stage", "place")
UNTELLING = ("next", "show", "currency")
# A record's form and currency, and how many like it are later.
Place = tuple[str, int | None, int]


def signed_in() -> dict[str, Client]:
    clients = {number: Client(SERVER_NAME="localhost") for number in PEOPLE}
    for number, client in clients.items():
        client.force_login(Account.objects.get(username=number), backend="casino.web.access.StaffBackend")
    return clients


def find(clients: dict[str, Client]) -> list[tuple[str, str]]:
    """Each with the staff number of the first who is shown it."""
    found, kinds, waiting = [], set(), deque(_beginnings())
    while waiting:
        address = waiting.popleft()
        if (kind := _kind(address)) is None or kind in kinds:
            continue
        kinds.add(kind)
        for number, client in clients.items():
            response = client.get(address)
            if response.status_code == 200:
                found.append((number, _of_one_length(address, response)))
                page = response.text if "html" in response["Content-Type"] else ""
                waiting += (
                    urljoin(address, unescape(link))
                    for link in re.findall('<a [^>]*href="([/?][^"#]*)', page)
                )
            if response.status_code != 403 and address not in PERSONAL:
                break
    return found


def _of_one_length(address: str, response: Any) -> str:
    """A list of the API that does not fill a page here is asked for no more rows than it has."""
    answer = response.json() if response["Content-Type"] == "application/json" else {}
    if "previous" in answer and answer["next"] is None and answer["results"]:
        return f"{address}{'&' if '?' in address else '?'}limit={len(answer['results'])}"
    return address


def archived() -> list[tuple[str, str]]:
    day, month = Day.objects.exclude(signed_off=None).last().date, _last_month()
    return [("701", f"/days/{day}/report.pdf"), ("701", f"/overview/{month}/report.pdf")]


def _last_month() -> str:
    return f"{Day.objects.filter(date__lt=Day.objects.last().date.replace(day=1)).last().date:%Y-%m}"


def _kind(address: str) -> tuple[Any, ...] | None:
    parts = urlsplit(address)
    try:
        match = resolve(parts.path)
    except Resolver404:
        return None
    if LEFT_OUT.search(parts.path):
        return None
    asked = {name: value for name, value in parse_qsl(parts.query) if name not in UNTELLING}
    # An export with no days is asked for all history.
    if parts.path.startswith("/registers/export") and set(asked) != {"since", "until"}:
        return None
    if len(asked) > 2 and not parts.path.startswith(("/do/", "/api/", "/registers/", "/books/", "/breaks/")):
        return None
    # All of a player's play, which their page links to.
    if match.url_name == "player" and "since" in asked:
        return None
    query = sorted((name, value * (name in TELLING and len(asked) == 1)) for name, value in asked.items())
    if parts.path == "/registers/" and len(asked) > 1:
        query = [pair for pair in query if pair[0] != "before"]
    given = [str(match.kwargs.get(name)) for name in ("code", "kind", "action", "month")]
    if match.url_name in ("record", "wheel"):
        key = match.kwargs["pk"]
        given.append(Record.objects.get(pk=key).form if match.url_name == "record" else key)
    return match.route, *given, *query


def _beginnings() -> Iterator[str]:
    day, regular = Day.objects.exclude(signed_off=None).last().date, Rating.objects.latest("pk").player_id
    ids = {
        "attachments": 1,
        "cases": Case.objects.latest("pk").pk,
        "disputes": Dispute.objects.latest("pk").pk,
        "front-money": PlayerMoney.objects.latest("pk").player_id,
        "players": regular,
        "records": Record.objects.latest("pk").pk,
        "roulette-wheels": 1,
        "round-logs": RoundLog.objects.latest("pk").pk,
        "suspicions": Suspicion.objects.latest("pk").pk,
        "tip-share-outs": ShareOut.objects.latest("pk").pk,
    }
    values = {"day": day, "since": day, "until": day, "cash_day": day, "player": regular, "serial": 3}
    values |= {
        "table": "AR1",
        "pit": "Main",
        "staff": "301",
        "person": "301",
        "dealer": "301",
        "shift": "Late",
    }
    values |= {"currency": "USD", "log": ids["round-logs"], "record": ids["records"], "entry": 3, "after": 3}
    yield f"/players/{regular}/"
    for route in sorted(routes()):
        if "{" not in route:
            yield route
            yield from (f"{route}?{query}" for query in _filters(route, values))
        elif route.startswith("/api/"):
            key = ids.get(route.split("/")[3], 1)
            for month in (f"{day:%Y-%m}", _last_month()):
                yield route.format(id=key, day=day, month=month, table="AR1", code="fill")
    for record in Record.objects.order_by("-pk")[:RECENT]:
        yield record.get_absolute_url()
    for route in ("/search/", "/api/v1/search/", "/players/find/", "/players/"):
        yield from (f"{route}?q={words}" for words in ("Fill+3", "004001", "Marta", "no+such+words"))
    for query in ("table=AR1", "person=301", "status=void", "status=pending", "serial=3"):
        yield f"/registers/?{query}"
    for route in ("/incidents/", "/surveillance-log/"):
        yield from (f"{route}?{query}" for query in ("table=AR1", "staff=301"))
    for route in ("/api/v1/play/", "/api/v1/cash-log/"):
        yield from (f"{route}?player={regular}", f"{route}?player={regular}&since={day}")
    for route in ("account/tips", f"front-money/{ids['front-money']}", "taxes"):
        yield f"/api/v1/{route}/?since={day}"
    for route in (
        "/api/v1/books/proof/",
        "/api/v1/books/ledger.csv",
        "/api/v1/hours-worked/",
        "/api/v1/daily-results/",
    ):
        yield f"{route}?since={day}&until={day}"
    yield f"/api/v1/books/statement/?account=Assets:Bank&currency=USD&since={day}&until={day}"
    yield from (
        "/api/v1/overview/?span=year",
        "/api/v1/luck/?span=quarter",
        "/api/v1/table-report/?table=AR1",
    )


def _filters(route: str, values: dict[str, Any]) -> Iterator[str]:
    filters = getattr(getattr(resolve(route).func, "cls", None), "filterset_class", None)
    for name, each in filters.base_filters.items() if filters else ():
        if name in values:
            yield f"{name}={values[name]}"
        elif choices := each.extra.get("choices"):
            yield from (f"{name}={value}" for value, _ in (choices() if callable(choices) else choices))


def recent_records() -> dict[Place, int]:
    """Their ids. After another past these days may have one record more."""
    found: dict[Place, int] = {}
    seen = Counter[tuple[str, int | None]]()
    for key, form, currency in Record.objects.order_by("-pk").values_list("pk", "form", "currency")[:RECENT]:
        found[form, currency, seen[form, currency]] = key
        seen[form, currency] += 1
    return found


def in_other_casino(address: str, here: dict[Place, int], there: dict[Place, int]) -> str:
    """Given each one's `recent_records`."""
    keys = {str(key): str(there.get(place, key)) for place, key in here.items()}
    return re.sub("[0-9]{5,}", lambda number: keys.get(number[0], number[0]), address)
