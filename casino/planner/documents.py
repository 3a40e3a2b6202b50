"""A pit from JSON, and its plan as JSON."""

from dataclasses import dataclass
from typing import Any

from casino.planner.pit import RESTING, BadPit, Job, Person, Pit, Rows, Table, Watch, watches_of
from casino.planner.planning import Plan
from casino.planner.values import Fields, name, shown, whole
from casino.tabular import bare

MAX_SLOTS = 288
MAX_TABLES = 1_000
MAX_STAFF = 1_000
# Slots times staff, and slots times tables.
MAX_CELLS = 50_000
MAX_GRADE = 1_000
_MAX_RUN = 10_000
_MAX_GAMES = 200

_PIT = (
    "slots", "max_run", "tables", "staff", "stay_put", "tables_per_inspector", "watches", "locked", "now",
    "previous",
)  # fmt: skip
_TABLE = ("name", "game", "grade", "open", "action", "steady", "chipper")
_PERSON = ("name", "skills", "on", "barred", "jobs", "trainee", "rusty", "max_run", "run_before", "owed")


@dataclass(frozen=True)
class Request:
    pit: Pit
    previous: Rows | None
    # What was in the file and had no effect.
    notes: tuple[str, ...]


def read_pit(data: object) -> Request:
    notes: list[str] = []
    top = Fields(data, "The pit", _PIT, notes)
    slots, max_run = top.whole("slots", 1, MAX_SLOTS), top.whole("max_run", 1, _MAX_RUN)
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
        now=top.whole("now", 0, slots, 0),
    )
    for cell in dict.fromkeys(pit.locked.values()):
        if cell not in pit.post_named and cell not in RESTING:
            notes.append(f"“{cell}” is no post, so a cell locked to it counts as work away from the tables.")
    return Request(pit, _previous(top, pit, notes), tuple(dict.fromkeys(notes)))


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


def _named(data: object, noun: str, position: int, known: tuple[str, ...], notes: list[str]) -> Fields:
    fields = Fields(data, f"{noun} number {position}", known, notes)
    fields.where = f"{noun} “{fields.name('name')}”"
    return fields


def _table(fields: Fields, slots: int) -> Table:
    action, is_open = fields.get("action", 0), fields.slots("open", slots)
    if type(action) not in (int, float) or not abs(action) < 1e18:
        raise BadPit(f"{fields.what('action')} must be a number, not {shown(action)}.")
    steady = fields.items("steady", slots, [])
    return Table(
        fields.name("name"),
        fields.name("game").casefold(),
        is_open,
        grade=fields.whole("grade", 0, MAX_GRADE, 1),
        action=action,
        steady=frozenset(whole(slot, f"{fields.what('steady')}: each slot", 0, slots - 1) for slot in steady),
        chipper=is_open if fields.flag("chipper") else (),
    )


def _person(fields: Fields, slots: int) -> Person:
    jobs = [job.lower() for job in fields.names("jobs", len(Job))] or [Job.DEALER]
    if not set(jobs) <= set(Job):
        raise BadPit(f"{fields.what('jobs')} may hold only: {', '.join(Job)}.")
    skills: dict[str, int] = {}
    for game, grade in fields.mapping("skills", '{"roulette": 3}').items():
        key = name(game, f"{fields.what('skills')}: a game").casefold()
        if key in skills:
            raise BadPit(f"{fields.what('skills')} gives “{key}” twice.")
        skills[key] = whole(grade, f"{fields.where}: the skill in “{key}”", 0, MAX_GRADE)
    return Person(
        fields.name("name"),
        skills,
        fields.slots("on", slots),
        barred=tuple(fields.names("barred", MAX_TABLES)),
        jobs=tuple(map(Job, jobs)),
        trainee=fields.flag("trainee"),
        rusty=frozenset(game.casefold() for game in fields.names("rusty", _MAX_GAMES)),
        max_run=fields.whole("max_run", 1, _MAX_RUN, 0) or None,
        run_before=fields.whole("run_before", 0, _MAX_RUN, 0),
        owed=fields.whole("owed", 0, 1_000_000, 0),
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


def _watches(top: Fields, tables: list[Table], notes: list[str]) -> list[Watch]:
    size, listed = top.whole("tables_per_inspector", 1, 12, 0), top.items("watches", MAX_TABLES, [])
    if size and listed:
        raise BadPit("Give “tables_per_inspector” or “watches”, not both.")
    given = [_named(each, "Watch", n, ("name", "tables"), notes) for n, each in enumerate(listed, 1)]
    return (
        watches_of(tables, size)
        if size
        else [Watch(w.name("name"), tuple(w.names("tables", 12))) for w in given]
    )


def _locked(top: Fields, slots: int, notes: list[str]) -> dict[tuple[str, int], str]:
    found: dict[tuple[str, int], str] = {}
    for position, each in enumerate(top.items("locked", MAX_CELLS, []), 1):
        lock = Fields(each, f"Lock number {position}", ("name", "slot", "post"), notes)
        cell, post = (lock.name("name"), lock.whole("slot", 0, slots - 1)), lock.name("post")
        if found.setdefault(cell, post) != post:
            raise BadPit(f"“{cell[0]}” is locked to two posts in slot {cell[1]}. Keep one.")
    return found


def _previous(top: Fields, pit: Pit, notes: list[str]) -> Rows | None:
    given = top.mapping("previous", '{"301": ["AR1", "break"]}')
    if pit.now and not given:
        raise BadPit("“now” needs “previous”: the plan so far, which gives the past.")
    rows = Fields(given, "The previous plan", given, notes)
    for person in given:
        if person not in pit.person_named:
            notes.append(f"“{person[:40]}” is in the previous plan but not on the staff, and was left out.")
    return {
        person: [name(cell, f"{rows.what(person)}: each cell") for cell in rows.items(person, pit.slots, [])]
        for person in given
        if person in pit.person_named
    } or None
