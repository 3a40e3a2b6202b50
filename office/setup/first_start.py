"""From an empty home to a house with tables, in one step that happens whole or not at all."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time

from django.urls import reverse
from django.utils import timezone

from casino.house.models import House, Invitation, Staff
from casino.records import journal
from casino.records.operations import OperationContext
from casino.refusals import Refused
from office.accounts.credentials import Credentials, Secret
from office.accounts.operations import LINK_LIFE
from office.accounts.queries import ExpiredLink
from office.setup.operations import floor, from_presets, house, staff

FIRST_PIT = "Main"


@dataclass(frozen=True)
class Plan:
    """Rows are keyed by the prefix of their fields, so that a refusal can point at the one that is wrong."""

    settings: house.Settings
    manager_number: str
    manager_name: str
    credentials: Credentials
    # (name, starts). The first begins the gaming day.
    shifts: Mapping[str, tuple[str, time]]
    # (a preset's code, how many tables by game)
    currencies: Mapping[str, tuple[str, Mapping[str, int]]]
    # (staff number, name, role)
    team: Mapping[str, tuple[str, str, str]]


def link() -> str:
    """The path of a fresh one-time link to the first-start page. Earlier ones stop working."""
    if House.objects.exists():
        raise Refused("This casino has already been set up.")
    secret = Secret()
    Invitation.objects.filter(staff=None).delete()
    Invitation.objects.create(digest=secret.digest, expires_at=timezone.now() + LINK_LIFE)
    return reverse("first-start", args=[secret.text])


def require_live(secret: Secret, *, now: datetime) -> None:
    if House.objects.exists():
        raise ExpiredLink("This casino has been set up, so this link no longer works. Sign in instead.")
    if not Invitation.objects.filter(staff=None, digest=secret.digest, expires_at__gt=now).exists():
        raise ExpiredLink(
            "This link is not the latest, or has run out. "
            "For a new one, start “pitbook serve” again or run “pitbook manage first_start”."
        )


def set_up(plan: Plan, *, secret: Secret, now: datetime) -> Staff:
    with journal.writing("first_start", by=None, now=now) as entry:
        require_live(secret, now=now)
        manager = house.found_house(
            manager_number=plan.manager_number,
            manager_name=plan.manager_name,
            credentials=plan.credentials,
            now=now,
            **plan.settings,
        )
        entry.by = manager
        _furnish(OperationContext(manager, now=now), plan)
        return manager


def _furnish(ctx: OperationContext, plan: Plan) -> None:
    for row, (name, starts) in plan.shifts.items():
        with _within(row):
            house.add_shift(ctx, name=name, starts=starts)
    pit = floor.add_pit(ctx, name=FIRST_PIT)
    for row, (code, tables) in plan.currencies.items():
        with _within(row):
            currency = from_presets.add_preset_currency(ctx, code=code)
            for game in (game for game, number in tables.items() for _ in range(number)):
                from_presets.add_preset_table(ctx, pit=pit, game=game, currency=currency)
    for row, (number, name, role) in plan.team.items():
        with _within(row):
            staff.add_staff(ctx, number=number, name=name, roles={role})


@contextmanager
def _within(row: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        refusal.field = f"{row}_{refusal.field}"
        raise
