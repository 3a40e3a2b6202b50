"""Who changes post between breaks in a pit that asks them to stay, and why they do."""

from dataclasses import dataclass

from casino.planner.pit import Person, Pit, Post, Rows
from casino.planner.rules import misfits, whole_rows


@dataclass(frozen=True)
class TableMove:
    person: str
    # The first slot at the new post.
    slot: int
    was: str
    to: str
    # It names no time, so that the caller can put the slot's beside it.
    why: str


def table_moves(pit: Pit, rows: Rows) -> list[TableMove]:
    """From `pit.now` on. Where people are meant to move round, there are none to explain."""
    if not pit.stay_put:
        return []
    whole, posts = whole_rows(pit, rows), pit.post_named
    holders = [{whole[person.name][slot]: person for person in pit.staff} for slot in range(pit.slots)]
    found = []
    for slot in range(max(pit.now, 1), pit.slots):
        for name, row in whole.items():
            was, to = row[slot - 1 : slot + 1]
            if was != to and was in posts and to in posts:
                found.append(TableMove(name, slot, was, to, _why(pit, holders, slot, posts[was], posts[to])))
    return found


def _why(pit: Pit, holders: list[dict[str, Person]], first: int, left: Post, taken: Post) -> str:
    """They would stay if the two posts exchanged their people from then on. This is what prevents it."""
    for slot in range(first, pit.slots):
        if slot not in left.open and slot not in taken.open:
            break
        for post, other in ((left, taken), (taken, left)):
            if obstacle := _obstacle(pit, holders[slot].get(post.name), slot, post, other):
                return obstacle if slot == first else f"Staying would only put the move off. {obstacle}"
    if first == pit.now:
        return f"{holders[first][left.name]} has taken {left.name}."
    return "Nothing calls for it. Re-plan to keep them there."


def _obstacle(pit: Pit, holder: Person | None, slot: int, post: Post, other: Post) -> str:
    """Why whoever has this post cannot have the other in its place."""
    if slot not in post.open:
        return f"{post.name} closes."
    if holder is None:
        return f"There is nobody for {post.name}, and {other.name} is covered first."
    if slot in post.steady or slot + 1 in post.steady:
        return f"{holder} sees {post.name} through its opening or closing."
    if (holder.name, slot) in pit.locked:
        return f"{holder} is locked at {post.name}."
    for breach in misfits(holder, other, slot):
        return breach.text
    if holder.trainee and other.name in pit.biggest_action:
        return f"{holder} is a trainee, and {other.name} has the biggest action."
    return ""
