"""Which rules a plan, or one cell of it, breaks. The past is never judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from casino.planner.pit import OFF, RESTING, Job, Person, Pit, Post, Rows


class Rule(StrEnum):
    HOURS = "hours"
    CLOSED = "closed"
    TAKEN = "taken"
    JOB = "job"
    GRADE = "grade"
    BARRED = "barred"
    RUN = "run"
    STEADY = "steady"
    LOCKED = "locked"
    # Only a caution: the planner itself does this rather than leave a table uncovered.
    RUSTY = "rusty"


@dataclass(frozen=True)
class Breach:
    rule: Rule
    person: str
    slot: int
    # It mentions no time: the caller adds the slot's.
    text: str
    # The tables, posts, people or game that it concerns, which tell it from others of its rule and cell.
    about: tuple[str, ...] = ()


def breaches(pit: Pit, rows: Rows) -> list[Breach]:
    """Every rule that these rows break, from `pit.now` on."""
    padded = padded_rows(pit, rows)
    found = [breach for person in pit.staff for breach in _row_breaches(pit, person, padded[person.name])]
    for slot in range(pit.now, pit.slots):
        holders: dict[str, Person] = {}
        for person in pit.staff:
            cell = padded[person.name][slot]
            if cell in pit.post_named and holders.setdefault(cell, person) is not person:
                found.append(_taken(person, slot, cell, holders[cell]))
    return sorted(found, key=lambda breach: breach.slot)


def would_break(pit: Pit, rows: Rows, name: str, slot: int, cell: str) -> list[Breach]:
    """The rules that would be broken by writing `cell` there, and that are not broken without it."""
    person, row = pit.person_named[name], _padded_row(pit, rows.get(name, ()))
    without = set(_row_breaches(pit, person, [*row[:slot], OFF, *row[slot + 1 :]]))
    standing = without & set(_row_breaches(pit, person, row))
    found = [
        b for b in _row_breaches(pit, person, [*row[:slot], cell, *row[slot + 1 :]]) if b not in standing
    ]
    if post := pit.post_named.get(cell):
        for other in pit.staff:
            theirs = _padded_row(pit, rows.get(other.name, ()))
            if other is not person and theirs[slot] == cell:
                found.append(_taken(person, slot, cell, other))
            if other is not person and _held(other, theirs, post, slot):
                found.append(_must_stay(person, slot, post, other))
        later = slot + 1
        if later in post.steady and row[later] != cell and not any(b.rule is Rule.STEADY for b in found):
            found.append(_must_stay(person, later, post, person))
    return found


def posts_for(pit: Pit, name: str, slot: int) -> list[Post]:
    """The open posts that this person is fit for in this slot, whoever holds them now."""
    person = pit.person_named[name]
    return [
        post
        for post in pit.posts
        if slot in post.open and all(b.rule is Rule.RUSTY for b in post_breaches(person, post, slot))
    ]


def post_breaches(person: Person, post: Post, slot: int) -> Iterator[Breach]:
    """The rules that this person breaks by being at this post, whatever is in their other cells."""

    def breach(rule: Rule, about: str, text: str) -> Breach:
        return Breach(rule, person.name, slot, text, (about,))

    if post.job not in person.jobs:
        article = "an" if post.job is Job.INSPECTOR else "a"
        yield breach(Rule.JOB, post.job, f"{person} is not {article} {post.job}.")
    for table in post.tables_at(slot):
        if table.name in person.barred:
            yield breach(Rule.BARRED, table.name, f"A relative or friend of {person} plays at {table.name}.")
        if post.job is Job.CHIPPER:
            continue
        if (grade := person.skills.get(table.game, 0)) < table.grade:
            has = f"grade {grade}" if grade else "none"
            text = f"{table.name} needs grade {table.grade} in {table.game}, and {person} has {has}."
            yield breach(Rule.GRADE, table.name, text)
        elif post.job is Job.DEALER and table.game in person.rusty:
            yield breach(Rule.RUSTY, table.game, f"{person} has not dealt {table.game} for a long time.")


def padded_rows(pit: Pit, rows: Rows) -> dict[str, list[str]]:
    return {person.name: _padded_row(pit, rows.get(person.name, ())) for person in pit.staff}


def _padded_row(pit: Pit, row: Sequence[str]) -> list[str]:
    return [cell or OFF for cell in row[: pit.slots]] + [OFF] * (pit.slots - len(row))


def _row_breaches(pit: Pit, person: Person, row: Sequence[str]) -> Iterator[Breach]:
    run, most = person.run_before, pit.longest_run(person)
    for slot, cell in enumerate(row):
        run = 0 if cell in RESTING else run + 1
        if slot < pit.now:
            continue
        if pit.locked.get((person.name, slot), cell) != cell:
            yield Breach(Rule.LOCKED, person.name, slot, f"This cell of {person} is locked.")
        left = pit.post_named.get(row[slot - 1]) if slot and row[slot - 1] != cell else None
        if left and _held(person, row, left, slot):
            yield _must_stay(person, slot, left, person)
        if not run:
            continue
        if slot not in person.on:
            yield Breach(Rule.HOURS, person.name, slot, f"{person} is not on duty then.")
        if run > most:
            text = f"{person} would work {run} slots without a break, and the most is {most}."
            yield Breach(Rule.RUN, person.name, slot, text)
        if post := pit.post_named.get(cell):
            if slot not in post.open:
                yield Breach(Rule.CLOSED, person.name, slot, f"{cell} is not open then.", (cell,))
            yield from post_breaches(person, post, slot)


def _held(person: Person, row: Sequence[str], post: Post, slot: int) -> bool:
    """An opening or closing keeps them at the post. It cannot keep someone who has gone home."""
    return slot in post.steady and row[slot - 1] == post.name and slot in person.on


def _must_stay(person: Person, slot: int, post: Post, holder: Person) -> Breach:
    text = f"{holder} must stay at {post.name} until the opening or closing is done."
    return Breach(Rule.STEADY, person.name, slot, text, (post.name, holder.name))


def _taken(person: Person, slot: int, cell: str, holder: Person) -> Breach:
    return Breach(Rule.TAKEN, person.name, slot, f"{holder} is already at {cell} then.", (cell, holder.name))
