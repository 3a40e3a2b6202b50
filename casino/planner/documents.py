"""A pit from JSON, and its plan as JSON. A refusal says where the bad value is and what would do."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from casino.planner.pit import RESTING, BadPit, Job, Person, Pit, Rows, Table, Watch, watches_of
from casino.planner.plans import Plan
from casino.tabular import bare

MAX_SLOTS = 288
MAX_TABLES = 1_000
MAX_STAFF = 1_000
# Slots times staff, and slots times tables.
MAX_CELLS = 50_000
MAX_GRADE = 1_000
MAX_NAME = 200
_MAX_RUN = 10_000
_MAX_GAMES = 200

_PIT = (
    "slots", "max_run", "tables", "staff", "stay_put", "tables_per_inspector", "watches", "locked", "now",
    "previous",
)  # fmt: skip
_TABLE = ("name", "game", "grade", "open", "action", "steady", "chipper")
_PERSON = ("name", "skills", "on", "barred", "jobs", "trainee", "rusty", "max_run", "run_before", "owed")
_REQUIRED: Any = object()


@dataclass(frozen=True)
class PitFile:
    pit: Pit
    previous: Rows | None
    # What was in the file and had no effect.
    notes: tuple[str, ...]


def read_pit(data: object) -> PitFile:
    notes: list[str] = []
    top = _Fields(data, "The pit", _PIT, notes)
    slots, max_run = top.number("slots", 1, MAX_SLOTS), top.number("max_run", 1, _MAX_RUN)
    listed, staffed = top.items("tables", MAX_TABLES), top.items("staff", MAX_STAFF)
    if slots * max(len(listed), len(staffed)) > MAX_CELLS:
        raise BadPit(f"Slots times staff, or times tables, is over {MAX_CELLS:,}. Plan one shift at a time.")
    tables = [_table(_named(each, "Table", n, _TABLE, notes), slots) for n, each in enumerate(listed, 1)]
    staff = [_person(_named(each, "Person", n, _PERSON, notes), slots) for n, each in enumerate(staffed, 1)]
    _check_barred(tables, staff, notes)
    _check_games(tables, staff)
    pit = Pit(
        slots,
        max_run,
        tables,
        staff,
        watches=_watches(top, tables, notes),
        stay_put=top.flag("stay_put"),
        locked=_locked(top, slots, notes),
        now=top.number("now", 0, slots, 0),
    )
    for cell in dict.fromkeys(pit.locked.values()):
        if cell not in pit.post_named and cell not in RESTING:
            notes.append(f"“{cell}” is no post, so a cell locked to it counts as work away from the tables.")
    return PitFile(pit, _previous(top, pit, notes), tuple(dict.fromkeys(notes)))


def as_json(plan: Plan, notes: tuple[str, ...] = ()) -> dict[str, Any]:
    return {
        "plan": {person: list(row) for person, row in plan.rows.items()},
        "uncovered": [
            {
                "table": gap.post,
                "slot": gap.slot,
                "job": gap.job.value,
                "cause": gap.cause.value,
                "why": gap.why,
                "remedies": list(gap.remedies),
            }
            for gap in plan.uncovered
        ],
        "breaches": [
            {"name": b.person, "slot": b.slot, "rule": b.rule.value, "text": b.text} for b in plan.breaches
        ],
        "changes": [{"name": c.person, "slot": c.slot, "was": c.was, "to": c.to} for c in plan.changes],
        "moves": [
            {"name": m.person, "slot": m.slot, "was": m.was, "to": m.to, "why": m.why} for m in plan.moves
        ],
        "finishing": [{"name": person, "slot": slot} for person, slot in plan.finishing],
        "notes": list(notes),
    }


class _Fields:
    """One JSON object. Null counts as left out."""

    def __init__(self, data: object, where: str, known: Collection[str], notes: list[str]) -> None:
        if not isinstance(data, dict):
            raise BadPit(f"{where} must be an object with {', '.join(list(known)[:4])}, not {_quoted(data)}.")
        self.data, self.where = data, where
        for key in data:
            if key in known:
                continue
            # A misspelt “barred” must not be planned as if nobody were barred.
            if meant := get_close_matches(key[:40].lower(), [k for k in known if k not in data], 1, 0.8):
                raise BadPit(f"{where} has “{key[:40]}”. Did you mean “{meant[0]}”?")
            notes.append(f"The key “{key[:40]}” means nothing here, and was left out.")

    def what(self, key: str) -> str:
        return f"{self.where}: “{key}”"

    def get(self, key: str, default: Any = _REQUIRED) -> Any:
        value = self.data.get(key)
        if value is None and default is _REQUIRED:
            raise BadPit(f"{self.where} needs “{key}”.")
        return default if value is None else value

    def number(self, key: str, least: int, most: int, default: Any = _REQUIRED) -> int:
        if self.get(key, default) is default:
            return int(default)
        return _whole_number(self.data[key], self.what(key), least, most)

    def name(self, key: str) -> str:
        return _name(self.get(key), self.what(key))

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.get(key, False), bool):
            raise BadPit(f"{self.what(key)} must be true or false, not {_quoted(value)}.")
        return value

    def items(self, key: str, most: int, default: Any = _REQUIRED) -> list[Any]:
        if not isinstance(value := self.get(key, default), list):
            raise BadPit(f"{self.what(key)} must be a list, in square brackets, not {_quoted(value)}.")
        if len(value) > most:
            raise BadPit(f"{self.what(key)} has {len(value):,} items, and the most is {most:,}.")
        return value

    def names(self, key: str, most: int) -> list[str]:
        return [_name(each, f"{self.what(key)}: each name") for each in self.items(key, most, [])]

    def mapping(self, key: str, example: str) -> dict[str, Any]:
        if not isinstance(value := self.get(key, {}), dict):
            raise BadPit(f"{self.what(key)} must be an object like {example}, not {_quoted(value)}.")
        return value

    def slots(self, key: str, slots: int) -> frozenset[int]:
        """`[from, to]`, or a list of such. All the slots if it is left out."""
        given = self.items(key, max(slots, 2), [0, slots])
        found: set[int] = set()
        for pair in given if all(isinstance(each, list) for each in given) else [given]:
            if len(pair) != 2:
                raise BadPit(f"{self.what(key)} must be [from, to], like [0, {slots}], not {_quoted(pair)}.")
            start, end = (_whole_number(each, f"{self.what(key)}: each end", 0, slots) for each in pair)
            if end < start:
                raise BadPit(f"{self.what(key)} ends before it starts: {_quoted(pair)}.")
            found.update(range(start, end))
        return frozenset(found)


def _whole_number(value: object, what: str, least: int, most: int) -> int:
    """Spreadsheets and scripts write 3 as 3.0 or "3"."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,18}\s*", value):
        number = int(value)
    if type(number) is not int or not least <= number <= most:
        raise BadPit(f"{what} must be a whole number from {least:,} to {most:,}, not {_quoted(value)}.")
    return number


def _name(value: object, what: str) -> str:
    text = str(value).strip() if type(value) in (str, int) else ""
    if not 0 < len(text) <= MAX_NAME or any("\ud800" <= letter <= "\udfff" for letter in text):
        raise BadPit(f"{what} must be text of 1 to {MAX_NAME} characters, not {_quoted(value)}.")
    return text


def _quoted(value: object) -> str:
    if isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(v, dict | list) for v in value)
    ):
        return "an object" if isinstance(value, dict) else "that list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else f"{text[:40]}…"


def _named(data: object, noun: str, position: int, known: tuple[str, ...], notes: list[str]) -> _Fields:
    fields = _Fields(data, f"{noun} number {position}", known, notes)
    fields.where = f"{noun} “{fields.name('name')}”"
    return fields


def _table(fields: _Fields, slots: int) -> Table:
    action, is_open = fields.get("action", 0), fields.slots("open", slots)
    if type(action) not in (int, float) or not abs(action) < 1e18:
        raise BadPit(f"{fields.what('action')} must be a number, not {_quoted(action)}.")
    steady = fields.items("steady", slots, [])
    return Table(
        fields.name("name"),
        fields.name("game").casefold(),
        is_open,
        grade=fields.number("grade", 0, MAX_GRADE, 1),
        action=action,
        steady=frozenset(
            _whole_number(slot, f"{fields.what('steady')}: each slot", 0, slots - 1) for slot in steady
        ),
        chipper=is_open if fields.flag("chipper") else (),
    )


def _person(fields: _Fields, slots: int) -> Person:
    jobs = [job.lower() for job in fields.names("jobs", len(Job))] or [Job.DEALER]
    if not set(jobs) <= set(Job):
        raise BadPit(f"{fields.what('jobs')} may hold only: {', '.join(Job)}.")
    skills: dict[str, int] = {}
    for game, grade in fields.mapping("skills", '{"roulette": 3}').items():
        key = _name(game, f"{fields.what('skills')}: a game").casefold()
        if key in skills:
            raise BadPit(f"{fields.what('skills')} gives “{key}” twice.")
        skills[key] = _whole_number(grade, f"{fields.where}: the skill in “{key}”", 0, MAX_GRADE)
    return Person(
        fields.name("name"),
        skills,
        fields.slots("on", slots),
        barred=tuple(fields.names("barred", MAX_TABLES)),
        jobs=tuple(map(Job, jobs)),
        trainee=fields.flag("trainee"),
        rusty=frozenset(game.casefold() for game in fields.names("rusty", _MAX_GAMES)),
        max_run=fields.number("max_run", 1, _MAX_RUN, 0) or None,
        run_before=fields.number("run_before", 0, _MAX_RUN, 0),
        owed=fields.number("owed", 0, 1_000_000, 0),
    )


def _check_games(tables: list[Table], staff: list[Person]) -> None:
    """A game that is spelt two ways would leave its tables uncovered."""
    dealt = {game for person in staff for game in person.skills}
    loosely = {bare(game): game for game in sorted(dealt)}
    for table in tables:
        if table.game not in dealt and (meant := loosely.get(bare(table.game))):
            raise BadPit(f"Table “{table.name}” plays “{table.game}”. Did you mean “{meant}”?")


def _check_barred(tables: list[Table], staff: list[Person], notes: list[str]) -> None:
    names = {table.name for table in tables}
    loosely = {table.name.casefold().replace(" ", ""): table.name for table in tables}
    for person in staff:
        for unknown in (each for each in person.barred if each not in names):
            if meant := loosely.get(unknown.casefold().replace(" ", "")):
                raise BadPit(f"Person “{person.name}” is barred from “{unknown}”. Did you mean “{meant}”?")
            notes.append(f"Someone is barred from “{unknown}”, which is no table of this pit.")


def _watches(top: _Fields, tables: list[Table], notes: list[str]) -> list[Watch]:
    size, listed = top.number("tables_per_inspector", 1, 12, 0), top.items("watches", MAX_TABLES, [])
    if size and listed:
        raise BadPit("Give “tables_per_inspector” or “watches”, not both.")
    given = [_named(each, "Watch", n, ("name", "tables"), notes) for n, each in enumerate(listed, 1)]
    return (
        watches_of(tables, size)
        if size
        else [Watch(w.name("name"), tuple(w.names("tables", 12))) for w in given]
    )


def _locked(top: _Fields, slots: int, notes: list[str]) -> dict[tuple[str, int], str]:
    found: dict[tuple[str, int], str] = {}
    for position, each in enumerate(top.items("locked", MAX_CELLS, []), 1):
        lock = _Fields(each, f"Lock number {position}", ("name", "slot", "post"), notes)
        cell, post = (lock.name("name"), lock.number("slot", 0, slots - 1)), lock.name("post")
        if found.setdefault(cell, post) != post:
            raise BadPit(f"“{cell[0]}” is locked to two posts in slot {cell[1]}. Keep one.")
    return found


def _previous(top: _Fields, pit: Pit, notes: list[str]) -> Rows | None:
    given = top.mapping("previous", '{"301": ["AR1", "break"]}')
    if pit.now and not given:
        raise BadPit("“now” needs “previous”: the plan so far, which gives the past.")
    rows = _Fields(given, "The previous plan", given, notes)
    for person in given:
        if person not in pit.person_named:
            notes.append(f"“{person[:40]}” is in the previous plan but not on the staff, and was left out.")
    return {
        person: [_name(cell, f"{rows.what(person)}: each cell") for cell in rows.items(person, pit.slots, [])]
        for person in given
        if person in pit.person_named
    } or None
