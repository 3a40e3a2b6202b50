"""What every page's header shows. Nothing is read until a template asks for it."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse

from casino.house.models import Account, House, Staff
from casino.house.roles import PLAYER_READERS, VISITORS, Roles
from casino.records import inbox
from casino.web.access import seconds_left
from casino.web.submissions import SUBMISSIONS
from surveillance.cases.record_types import CASE_READERS

# Each section's pages, by URL name. A page shows for the roles that it allows, so the two cannot disagree,
# and a section opens at the first that this person may see.
SECTIONS = {
    "Pit": {
        "board": "Pit board",
        "messages": "Message book",
        "hourly": "Hourly",
        "colours-owed": "Colours owed",
        "disputes": "Disputes",
        "incidents": "Incidents",
    },
    "Waiting for me": {"waiting": "Waiting for me"},
    "Players": {
        "players": "Players",
        "cash-log": "Cash log",
        "win-checks": "Wins to confirm",
        "watch-list": "Watch list",
        "welfare": "Welfare",
        "cash-rules": "Cash rules",
        "suspicions": "Suspicious activity",
    },
    "Cash desk": {
        "cash-desk": "Cash desk",
        "front-money": "Front money",
        "proof": "Proof",
        "trial-balance": "Books",
        "tips": "Tips",
        "tax": "Tax",
        "desk-chips": "Chips by value",
        "desk-settings": "Settings",
    },
    "Breaks": {"break-list": "Break list", "duty": "On duty", "rota": "Rota", "grades": "Grades"},
    "Reports": {"overview": "Overview", "days": "Days", "luck": "Luck or leak"},
    "Audit": {
        "audit": "Round logs",
        "payout-errors": "Payout errors",
        "wheels": "Wheels",
        "watch-log": "Surveillance log",
        "pairs": "Pairs",
        "cases": "Cases",
    },
    "Registers": {
        "registers": "Registers",
        "keys": "Keys",
        "licences": "Licences",
        "inspection": "Inspection",
    },
    "Set-up": {"setup": "Set-up"},
}


class MenuPage(NamedTuple):
    section: str
    name: str
    label: str
    url: str
    roles: Roles


@dataclass(frozen=True)
class Link:
    name: str
    label: str
    url: str
    current: bool


class Navigation:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request

    @cached_property
    def house(self) -> House | None:
        return House.find()

    @cached_property
    def staff(self) -> Staff | None:
        user = getattr(self.request, "user", None)
        return user.staff if isinstance(user, Account) else None

    @cached_property
    def waiting(self) -> inbox.Waiting | None:
        return inbox.current().of(self.staff) if self.staff else None

    @cached_property
    def may(self) -> dict[str, bool]:
        """Whether they may send each submission, by its code with underscores."""
        return {code.replace("-", "_"): self._holds(each.roles) for code, each in SUBMISSIONS.items()}

    @cached_property
    def is_visitor(self) -> bool:
        return self._holds(VISITORS)

    @cached_property
    def reads_players(self) -> bool:
        return self._holds(PLAYER_READERS)

    @cached_property
    def reads_cases(self) -> bool:
        return self._holds(CASE_READERS)

    def _holds(self, roles: Roles) -> bool:
        return self.staff is not None and self.staff.holds(roles)

    @property
    def seconds_left(self) -> int | None:
        return seconds_left(self.request)

    @cached_property
    def _allowed(self) -> list[MenuPage]:
        roles = self.staff.roles if self.staff and self.staff.active else frozenset()
        return [page for page in _pages() if not roles.isdisjoint(page.roles)]

    @cached_property
    def _here(self) -> MenuPage | None:
        above = (page for page in self._allowed if self.request.path.startswith(page.url))
        return max(above, key=lambda page: len(page.url), default=None)

    @cached_property
    def links(self) -> list[Link]:
        firsts: dict[str, MenuPage] = {}
        for page in self._allowed:
            firsts.setdefault(page.section, page)
        here = self._here and self._here.section
        return [Link(page.name, section, page.url, section == here) for section, page in firsts.items()]

    @property
    def section(self) -> Link | None:
        return next((link for link in self.links if link.current), None)

    @cached_property
    def tabs(self) -> list[Link]:
        here = self._here
        beside = [page for page in self._allowed if here and page.section == here.section]
        return [Link(page.name, page.label, page.url, page is here) for page in beside]


@cache
def _pages() -> list[MenuPage]:
    return [
        MenuPage(section, name, label, reverse(name), vars(resolve(reverse(name)).func)["roles"])
        for section, pages in SECTIONS.items()
        for name, label in pages.items()
    ]


def navigation(request: HttpRequest) -> dict[str, Navigation]:
    return {"nav": Navigation(request)}
