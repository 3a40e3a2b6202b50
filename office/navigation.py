"""What every page's header shows. Nothing is read until a template asks for it."""

from dataclasses import dataclass
from functools import cache, cached_property

from django.http import HttpRequest
from django.urls import resolve, reverse

from casino.house.models import Account, House, Staff
from casino.house.roles import Roles
from casino.records.queries import waiting_count

# Each link shows for the roles that its page allows, so the two cannot disagree.
SECTIONS = (
    ("board", "Pit board"),
    ("waiting", "Waiting for me"),
    ("days", "Reports"),
    ("audit", "Audit"),
    ("registers", "Registers"),
    ("setup", "Set-up"),
)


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
    def waiting(self) -> int:
        return waiting_count(self.staff) if self.staff else 0

    @cached_property
    def links(self) -> list[Link]:
        return [
            Link(name, label, url, self.request.path.startswith(url))
            for name, label, url, roles in _sections()
            if self.staff and self.staff.holds(roles)
        ]


@cache
def _sections() -> list[tuple[str, str, str, Roles]]:
    urls = {name: reverse(name) for name, _ in SECTIONS}
    return [(name, label, urls[name], vars(resolve(urls[name]).func)["roles"]) for name, label in SECTIONS]


def navigation(request: HttpRequest) -> dict[str, Navigation]:
    return {"nav": Navigation(request)}
