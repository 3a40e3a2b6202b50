"""Changes of post between breaks, in a pit that has `stay_put`: explaining them, and undoing them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from casino.planner.board import NOBODY, REST, Board
from casino.planner.pit import Person, Pit, Post, Rows
from casino.planner.rules import padded_rows, post_breaches

# Some people's new cells in one slot, and the same for each slot of a stretch.
Cells = dict[int, int]
Exchange = dict[int, Cells]
Grid = Sequence[Sequence[int]]


@dataclass(frozen=True)
class TableMove:
    person: str
    # The first slot at the new post.
    slot: int
    was: str
    to: str
    # It mentions no time: the caller adds the slot's.
    why: str


def table_moves(pit: Pit, rows: Rows) -> list[TableMove]:
    """From `pit.now` on. Where people are meant to move round, there are none to explain."""
    if not pit.stay_put:
        return []
    padded, posts = padded_rows(pit, rows), pit.post_named
    holders = [{padded[person.name][slot]: person for person in pit.staff} for slot in range(pit.slots)]
    found = []
    for slot in range(max(pit.now, 1), pit.slots):
        for name, row in padded.items():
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
    return "There is no need for this move. Re-plan to keep them there."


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
    for breach in post_breaches(holder, other, slot):
        return breach.text
    if holder.trainee and other.name in pit.biggest_action:
        return f"{holder} is a trainee, and {other.name} has the biggest action."
    return ""


def keep_in_place(board: Board, *, like: Grid | None = None) -> None:
    """Make exchanges in a finished plan while any saves a move. It prefers the cells of `like`.

    An exchange covers a stretch of slots that begins or ends at the move: either two posts exchange their
    people, or two people exchange their cells. Inside the stretch nobody moves more or less than before, so
    only its two ends count. Neither kind uncovers a post.
    """
    saved = board.pit.stay_put
    while saved:
        saved = False
        for slot in range(max(board.pit.now, 1), board.pit.slots):
            for person, row in enumerate(board.cells):
                if _is_move(row[slot - 1], row[slot]):
                    saved |= _undo(board, person, slot, like)


def _is_move(before: int, after: int) -> bool:
    return before != after and before >= 0 and after >= 0


def _undo(board: Board, person: int, slot: int, like: Grid | None) -> bool:
    left, taken = board.cells[person][slot - 1 : slot + 1]
    later, earlier = range(slot, board.pit.slots), range(slot - 1, board.pit.now - 1, -1)
    found: list[tuple[int, Exchange]] = []
    for slots, other in ((later, board.holders[slot][left]), (earlier, board.holders[slot - 1][taken])):
        if other != NOBODY:
            found += _stretches(board, slots, partial(_of_posts, board, left, taken))
            found += _stretches(board, slots, partial(_of_people, board, person, other))
    for _, exchange in sorted(found, key=lambda each: (-each[0], _price(board, each[1], like))):
        if _is_fair(board, exchange):
            for at, cells in exchange.items():
                for each, post in cells.items():
                    board.put(each, at, post)
            return True
    return False


def _of_posts(board: Board, one: int, other: int, slot: int) -> Cells:
    return {board.holders[slot][one]: other, board.holders[slot][other]: one}


def _of_people(board: Board, one: int, other: int, slot: int) -> Cells:
    return {one: board.cells[other][slot], other: board.cells[one][slot]}


def _stretches(board: Board, slots: range, swap: Callable[[int], Cells]) -> Iterator[tuple[int, Exchange]]:
    """Each exchange over the first few of these slots that saves moves, with how many it saves."""
    exchange: Exchange = {}
    for slot in slots:
        cells = exchange[slot] = swap(slot)
        if NOBODY in cells or not all(_may_have(board, each, slot, post) for each, post in cells.items()):
            return
        saved = _saved(board, exchange, slots.start, -slots.step) + _saved(board, exchange, slot, slots.step)
        if saved > 0:
            yield saved, dict(exchange)


def _may_have(board: Board, person: int, slot: int, post: int) -> bool:
    people = board.able(slot, post) if post >= 0 else board.unpinned[slot]
    return bool(people >> person & 1)


def _saved(board: Board, exchange: Exchange, end: int, step: int) -> int:
    if not 0 <= end + step < board.pit.slots:
        return 0
    rows = ((board.cells[person], post) for person, post in exchange[end].items())
    return sum(_is_move(row[end], row[end + step]) - _is_move(post, row[end + step]) for row, post in rows)


def _edits(exchange: Exchange) -> Iterator[tuple[int, int, int]]:
    return ((person, slot, post) for slot, cells in exchange.items() for person, post in cells.items())


def _price(board: Board, exchange: Exchange, like: Grid | None) -> tuple[float, ...]:
    """The people whom it newly disturbs, the cells that it changes, and the strength that it costs."""
    people = {person for cells in exchange.values() for person in cells}
    disturbed = sum(board.cells[person] == like[person] for person in people) if like else 0
    changed, weaker = 0, 0.0
    for person, slot, post in _edits(exchange):
        was = board.cells[person][slot]
        if like:
            changed += (post != like[person][slot]) - (was != like[person][slot])
        if post >= 0:
            weaker += board.eligibility.weakness[post, person]
        if was >= 0:
            weaker -= board.eligibility.weakness[was, person]
    return disturbed, changed, weaker


def _is_fair(board: Board, exchange: Exchange) -> bool:
    """Nobody works too long, the breaks are no less even, and no more cells are ones to be avoided."""
    avoided, more, work = board.eligibility.avoided, 0, dict[int, int]()
    for person, slot, post in _edits(exchange):
        was = board.cells[person][slot]
        more += int(post >= 0 and avoided[post, person]) - int(was >= 0 and avoided[was, person])
        if (was == REST) != (post == REST):
            work[person] = work.get(person, board.work[person]) ^ 1 << slot
    if more > 0 or board.unevenness(work) > board.unevenness({each: board.work[each] for each in work}):
        return False
    return all(
        board.may_work(person, slot, work[person])
        for person, slot, post in _edits(exchange)
        if person in work and post != REST
    )
