"""Chains of moves, which fill empty posts and even out the breaks.

Someone takes the empty post. Either they were at another, which is now the empty one, or they were on a
break. If that was a break they needed, they take it in another slot, and the post they had then is the empty
one. The chain ends with someone who can simply do without the break.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from heapq import heappop, heappush
from itertools import count
from operator import or_
from typing import NamedTuple

from casino.planner.board import NOBODY, REST, Board, members

EVERYONE = -1
_ROUNDING = 1e-9


class Link(NamedTuple):
    """`person` fills the earlier link's post, which leaves `post` empty in `slot`."""

    slot: int
    post: int
    person: int = NOBODY
    earlier: "Link | None" = None


class Search:
    def __init__(self, board: Board, *, among: int = EVERYONE, prices: Sequence[int] | None = None) -> None:
        """Given the price of moving each person, it finds the cheapest chain and not the first."""
        self.board, self.prices = board, prices
        # In each slot, those not yet tried. What a failed search has tried is not worth trying again.
        self.untried = [people & among for people in board.unpinned]

    def fill(
        self, starts: Iterable[Link], *, takers: int = EVERYONE, distances: Sequence[int] | None = None
    ) -> Link | None:
        """Fill one of these posts, giving the extra slot to one of `takers`. Returns the chain's last link.

        With `distances`, how far each slot is from one where a chain could end, it heads that way.
        """
        prices, order = self.prices, count()
        untried = self.untried[:]
        queue = sorted((distances[link.slot] if distances else 0, next(order), link) for link in starts)
        for *_, link in queue:
            if link.person != NOBODY:
                untried[link.slot] &= ~(1 << link.person)
        while queue:
            cost, _, link = heappop(queue)
            if link.post == REST:
                return self._follow(link)
            for step in self._steps(link, untried, takers):
                if prices is None and step.post == REST:
                    return self._follow(step)
                rank = distances[step.slot] if distances else cost + (prices[step.person] if prices else 1)
                heappush(queue, (rank, next(order), step))
        self.untried = untried
        return None

    def _steps(self, link: Link, untried: list[int], takers: int) -> Iterator[Link]:
        slot, cells, fit = link.slot, self.board.cells, self.board.eligibility.at[link.slot].people
        within = [link]
        for link in within:
            people = fit[link.post] & untried[slot]
            untried[slot] &= ~people
            movers = []
            for person in members(people):
                if cells[person][slot] == REST:
                    yield from self._off_a_break(person, link, untried, takers)
                else:
                    movers.append(person)
            reached = 0
            for person in movers:
                post = cells[person][slot]
                if self.prices:
                    yield Link(slot, post, person, link)
                elif fit[post] & untried[slot] & ~reached:
                    # Where moves are free, a post is worth emptying only if it brings in somebody new.
                    reached |= fit[post]
                    within.append(Link(slot, post, person, link))

    def _off_a_break(self, person: int, link: Link, untried: list[int], takers: int) -> Iterator[Link]:
        board, slot, cells = self.board, link.slot, self.board.cells[person]
        most = board.most[person]
        before, after = board.run_around(person, slot, self._work_along(person, link))
        if before + after >= most:
            instead = range(max(0, slot - min(before, most - after)), slot + min(after, most - before) + 1)
        elif takers >> person & 1:
            yield Link(slot, REST, person, link)
            return
        else:
            instead = board.future
        bit = 1 << person
        for other in instead:
            if untried[other] & bit and cells[other] != REST:
                untried[other] ^= bit
                if board.eligibility.at[other].people[cells[other]] & untried[other]:
                    yield Link(other, cells[other], person, link)

    def _work_along(self, person: int, link: Link | None) -> int:
        """The slots that they would work, after the moves so far."""
        work = self.board.work[person]
        while link:
            if link.person == person:
                work ^= 1 << link.slot
                if link.earlier:
                    work ^= 1 << link.earlier.slot
            link = link.earlier
        return work

    def _follow(self, last: Link) -> Link:
        links = [last]
        while links[-1].earlier:
            links.append(links[-1].earlier)
        for link in reversed(links):
            if link.person != NOBODY:
                self.board.put(link.person, link.slot, REST)
            if link.earlier:
                self.board.put(link.person, link.earlier.slot, link.earlier.post)
        return last


def gaps(board: Board, slots: Iterable[int]) -> list[Link]:
    """The uncovered posts that a chain may fill: not those that must be kept into the next slot."""
    return [
        Link(slot, post) for slot in slots for post in board.empty_posts(slot) if post not in board.tied[slot]
    ]


def cover(board: Board, slots: Sequence[int], *, until: int) -> None:
    """Fill all that can be filled in these slots, changing nothing from `until` on."""
    search = Search(board)
    search.untried[until:] = [0] * (board.pit.slots - until)
    for gap in gaps(board, slots):
        search.fill([gap])


def share_breaks(board: Board, *, among: int = EVERYONE) -> None:
    """Pass slots from the busiest to the idlest while that lowers the sum of worked² ÷ hours.

    Only those `among` take on work.
    """
    sharer = _BreakSharer(board, among)
    while sharer.pass_round():
        pass


class _BreakSharer:
    def __init__(self, board: Board, among: int) -> None:
        self.board, self.among = board, among
        self.people = [person for person, hours in enumerate(board.hours) if hours]
        self.spare = cache(self._spare)

    def pass_round(self) -> bool:
        board, passed = self.board, False
        search = Search(board, among=self.among)
        giving = {person: self._load(person, -1) for person in self.people}
        taking = {person: self._load(person, 1) for person in self.people if self.among >> person & 1}
        while giving:
            giver = max(giving, key=giving.__getitem__)
            level = giving.pop(giver) - _ROUNDING
            spare = {p: self.spare(p, board.work[p]) for p, load in taking.items() if load < level}
            ends = list(members(reduce(or_, spare.values(), 0)))
            if not ends:
                break
            last = search.fill(
                self._starts(giver, search),
                takers=sum(1 << person for person in spare),
                distances=[min(abs(slot - end) for end in ends) for slot in range(board.pit.slots)],
            )
            passed |= last is not None
            for person in (giver, last.person) if last else ():
                giving[person] = self._load(person, -1)
                if person in taking:
                    taking[person] = self._load(person, 1)
        return passed

    def _load(self, person: int, step: int) -> float:
        """What one slot more, or one fewer, does to the sum."""
        return (2 * self.board.work[person].bit_count() + step) / self.board.hours[person]

    def _spare(self, person: int, work: int) -> int:
        """The breaks that they could do without."""
        board = self.board
        return sum(
            1 << slot
            for slot in board.future
            if not work >> slot & 1
            and board.unpinned[slot] >> person & 1
            and board.may_work(person, slot, work)
        )

    def _starts(self, giver: int, search: Search) -> list[Link]:
        board, cells = self.board, self.board.cells[giver]
        candidates = search.untried if self.among >> giver & 1 else board.unpinned

        def strain(slot: int) -> tuple[int, int]:
            before, after = board.run_around(giver, slot, board.work[giver])
            return before + after, min(before, after)

        # A break does most good in the middle of the longest run.
        slots = [slot for slot in board.future if cells[slot] >= 0 and candidates[slot] >> giver & 1]
        return [Link(slot, cells[slot], giver) for slot in sorted(slots, key=strain, reverse=True)]
