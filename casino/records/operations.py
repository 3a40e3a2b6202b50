"""What every operation shares: who may do it, the lock, and doing a repeated submission only once."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from functools import update_wrapper
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast

from django.apps import apps
from django.db.models import Model
from django.utils import timezone

from casino.house import remarks, rows
from casino.house.kinds import State
from casino.house.models import Staff
from casino.house.queries import require
from casino.house.roles import Roles
from casino.records import canonical, journal
from casino.records.models import JournalEntry, Record
from casino.refusals import PinNeeded, Refused
from casino.registry import Registry

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
# By name, which is the journal's `action`.
OPERATIONS: Registry["Operation[..., Any]"] = Registry()
CLOSED_ACTION = "closed_register"


class KeyReused(Refused):
    code = "key_reused"


class Pin(StrEnum):
    """What an operation asks of a signed-in screen, which anybody may be standing at. A token needs none."""

    # It is signed, or it only notes what is going on in the pit.
    NONE = "none"
    # It changes set-up, where one PIN covers a few minutes.
    RECENT = "recent"
    # It moves money, acknowledges something serious, or hands out a credential.
    EACH_TIME = "each time"


class Screen(Protocol):
    """The browser that the present request came from."""

    # The PIN or password that came with the request.
    answer: str

    def is_confirmed(self, pin: Pin) -> bool:
        """Whether it needs no PIN, because it has a token or has given one recently."""

    def confirm(self, pin: Pin) -> None:
        """Raises `PinNeeded` unless its answer is right."""


# Middleware sets it for every request, so that no view can leave it out. Tasks and commands have none.
screen: ContextVar[Screen | None] = ContextVar("screen", default=None)
PinTest = Callable[[Mapping[str, Any]], bool]


@dataclass(frozen=True)
class Paper:
    """A form that was kept on paper during an outage."""

    number: str
    happened_at: datetime


@dataclass(frozen=True)
class OperationContext:
    """One submission: from whose screen or token, under which key, and when."""

    by: Staff
    key: str | None = None
    now: datetime = field(default_factory=timezone.now)
    paper: Paper | None = None
    # A page's own checks, wrapped around the work: under the lock, and never for a repeat of the key.
    guard: Callable[[], AbstractContextManager[None]] = field(default=nullcontext, compare=False)


@dataclass(frozen=True)
class Signer:
    """A person whose PIN has just been checked. `pins.check_pin` makes these."""

    staff: Staff


class Operation(Generic[Arguments, Answer]):
    """A write. It runs under the lock, on freshly read rows, and leaves one journal entry or nothing."""

    def __init__(
        self,
        work: Callable[Concatenate[OperationContext, Arguments], Answer],
        roles: Roles,
        pin: Pin,
        only_if: PinTest | None,
        title: str,
        is_closed: bool,
    ) -> None:
        self.is_closed = is_closed
        self.work = work
        self.roles = roles
        self.pin = pin
        self.only_if = only_if
        self.name = work.__name__
        self.title = title or self.name.replace("_", " ")
        update_wrapper(self, work)
        OPERATIONS[self.name] = self

    def __call__(self, ctx: OperationContext, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if journal.is_open():
            require(ctx.by, self.roles)
            answer = self.work(ctx, *args, **kwargs)
            journal.run_deferred()
            return answer
        self.require_pin(ctx.by, kwargs)
        with journal.writing(self.name, by=ctx.by, now=ctx.now, key=ctx.key) as entry:
            refresh([ctx.by, *kwargs.values()], set())
            require(ctx.by, self.roles)
            if ctx.key is None:
                with ctx.guard():
                    return self.work(ctx, *args, **kwargs)
            content = canonical.sha256(ctx.key, canonical.text(jsonable([self.name, ctx.paper, kwargs])))
            for first in rows.where(JournalEntry, by_id=ctx.by.pk, key=ctx.key):
                return cast(Answer, _repeat(json.loads(first.text), content))
            with ctx.guard():
                answer = self.work(ctx, *args, **kwargs)
            entry.extras = {"content": content, "answer": jsonable(answer)}
            return answer

    def screen_to_ask(self, arguments: Mapping[str, Any]) -> Screen | None:
        """The present screen, if it has yet to give a PIN for this."""
        at = screen.get()
        if at is None or self.pin is Pin.NONE or at.is_confirmed(self.pin):
            return None
        return at if self.only_if is None or self.only_if(arguments) else None

    def require_pin(self, by: Staff, arguments: Mapping[str, Any]) -> None:
        if (at := self.screen_to_ask(arguments)) is None:
            return
        require(by, self.roles)
        try:
            at.confirm(self.pin)
        except PinNeeded as needed:
            needed.action = self.title
            needed.subjects = [str(value) for value in arguments.values() if isinstance(value, Model)]
            raise


def operation(
    roles: Roles,
    *,
    pin: Pin = Pin.NONE,
    only_if: PinTest | None = None,
    title: str = "",
    is_closed: bool = False,
) -> Callable[[Callable[Concatenate[OperationContext, Arguments], Answer]], Operation[Arguments, Answer]]:
    """Declare a write. It takes keyword arguments, and returns a row, a list of rows or None.

    `only_if` is given its arguments, where only some of them call for the `pin`. `title` heads the
    page that asks for the PIN, where the operation's name would not do. One that `is_closed` writes in a
    closed register, and lists of the journal do not give its name.
    """
    return lambda work: Operation(work, roles, pin, only_if, title, is_closed)


def closed_actions() -> list[str]:
    return [name for name, each in OPERATIONS.items() if each.is_closed]


def shown_action(entry: JournalEntry) -> str:
    return (
        CLOSED_ACTION if entry.action in OPERATIONS and OPERATIONS[entry.action].is_closed else entry.action
    )


def refresh(value: Any, done: set[int]) -> None:
    """Rules are checked against rows as they are under the lock, not as the caller last read them."""
    if id(value) in done:
        return
    done.add(id(value))
    if isinstance(value, Model):
        if isinstance(value, State) or remarks.is_masked(value):
            rows.refresh(value)
        value._state.fields_cache.clear()
        value.__dict__.pop("_prefetched_objects_cache", None)
    elif isinstance(value, list | tuple):
        for item in value:
            refresh(item, done)
    elif is_dataclass(value):
        for part in fields(value):
            refresh(getattr(value, part.name), done)


def jsonable(value: Any) -> Any:
    """Arguments or an answer as JSON, with each row given by its key."""
    if isinstance(value, Model):
        return {"table": value._meta.db_table, "key": value.pk}
    if isinstance(value, Decimal):
        return str(value.normalize())
    if isinstance(value, Mapping):
        return {str(jsonable(name)): jsonable(item) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(jsonable(item) for item in value)
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if is_dataclass(value):
        return [jsonable(getattr(value, part.name)) for part in fields(value) if part.compare]
    return canonical.plain(value)


def _recall(stored: Any) -> Any:
    if isinstance(stored, list):
        return [_recall(item) for item in stored]
    if stored is None:
        return None
    model = next(m for m in apps.get_models() if m._meta.db_table == stored["table"])
    return model._default_manager.get(pk=stored["key"])


def _repeat(first: dict[str, Any], content: str) -> Any:
    answer = _recall(first["answer"])
    if first["content"] != content:
        earlier = f" as {answer}" if isinstance(answer, Record) else ""
        raise KeyReused(
            f"This was already sent{earlier}, with different details, and that stands. "
            "If you mean a second one, send it again as a new form."
        )
    return answer
