"""What the set-up operations share: checking names, and saying in words what changed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import time
from typing import Any, TypeVar

from casino.house.kinds import State
from casino.records import journal, notices
from casino.refusals import Invalid, Refused

Row = TypeVar("Row", bound=State)
# A field's label in the log, and how its values are written there.
LogLabels = Mapping[str, tuple[str, Callable[[Any], str]]]


def clean_text(text: str, *, field: str, most: int) -> str:
    """One line, with single spaces, and one spelling for each accented letter."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if not text:
        raise Invalid(f"Give a {field.replace('_', ' ')}.", field=field)
    if len(text) > most:
        raise Invalid(f"“{text[:most]}…” is too long: at most {most} characters fit.", field=field)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise Invalid("The text holds a control character. Type it again.", field=field)
    return text


def clean_name(text: str, *, field: str, most: int) -> str:
    """A name that goes into URLs and file names."""
    text = clean_text(text, field=field, most=most)
    if not text[0].isalnum() or re.search(r'[/\\?#%<>"]', text):
        raise Invalid(
            f'“{text}” will not do. Begin with a letter or a digit, and leave out / \\ ? # % < > and ".',
            field=field,
        )
    return text


def require_new(name: str, taken: Iterable[str], *, noun: str, field: str) -> None:
    for other in taken:
        if other.casefold() == name.casefold():
            raise Refused(f"There is already a {noun} {other}. Choose another {field}.", field=field)


def require_room(count: int, most: int, plural: str) -> None:
    if count >= most:
        raise Refused(f"A house has at most {most:,} {plural}.")


def one_of(value: str, allowed: Iterable[str], *, field: str) -> str:
    if value not in allowed:
        raise Invalid(
            f"“{value[:40]}” is not one of the choices. Choose from: {'; '.join(allowed)}.", field=field
        )
    return str(value)


def show_value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return "none" if value in (None, "") else str(value)


def differing(row: State, wanted: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in wanted.items() if getattr(row, name) != value}


def apply(row: Row, wanted: Mapping[str, Any], labels: LogLabels, *, subject: object) -> Row:
    """Write what differs, and log it as `Minimum: 5 → 10`. Where nothing differs, nothing is written."""
    changes = differing(row, wanted)
    lines = []
    for name, value in changes.items():
        if name == "active":
            lines.append("Switched on" if value else "Switched off")
        else:
            title, show = labels[name]
            lines.append(f"{title}: {show(getattr(row, name))} → {show(value)}")
    if changes:
        notices.log_change(subject, "; ".join(lines))
        journal.put(row, **changes)
    return row
