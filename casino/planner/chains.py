"""Filling a post by a chain of moves.

Someone takes the empty post. Either they were at another, which is now the empty one, or they were on a
break. If that was a break they needed, they take it in another slot, and the post they had then is the empty
one. The chain ends with someone who can simply do without the break.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from casino.planner.board import NOBODY, REST, Board
from casino.planner.fitness import members

EVERYONE = -1


class Link(NamedTuple):
    """`person` fills the earlier link's post, which leaves `post` empty in `slot`."""

    slot: int
    post: int
    person: int = NOBODY
    earlier: "Link | None" = None


class Search:
    def __init__(self, board: Board, *, among: int = EVERYONE, tolls: Sequence[int] | None = None) -> None:
        """With `tolls`, the price of moving each person, it finds the cheapest chain and not the first."""
        self.board, self.tolls = board, tolls
        # In each slot, those not yet tried. What a failed search has tried is not worth trying again.
        self.untried = [people & among for people in board.loose]

    def fill(
        self, starts: Iterable[Link], *, enders: int = EVERYONE, distances: Sequence[int] | None = None
    ) -> Link | None:
        """Fill one of these posts so that only one of `enders` works more. Returns the chain's last link.

        With `distances`, how far each slot is from one where a chain could end, it heads that way.
        """
        tolls, order = self.tolls, count()
        untried = self.untried[:]
        queue = sorted((distances[link.slot] if distances else 0, next(order), link) for link in starts)
        for *_, link in queue:
            if link.person != NOBODY:
                untried[link.slot] &= ~(1 << link.person)
        while queue:
            cost, _, link = heappop(queue)
            if link.post == REST:
                return self._follow(link)
            for step in self._steps(link, untried, enders):
                if tolls is None and step.post == REST:
                    return self._follow(step)
                rank = distances[step.slot] if distances else cost + (tolls[step.person] if tolls else 1)
                heappush(queue, (rank, next(order), step))
        self.untried = untried
        return None

    def _steps(self, link: Link, untried: list[int], enders: int) -> Iterator[Link]:
        slot, cells, fit = link.slot, self.board.cells, self.board.fitness.at[link.slot].people
        within = [link]
        for link in within:
            people = fit[link.post] & untried[slot]
            untried[slot] &= ~people
            movers = []
            for person in members(people):
                if cells[person][slot] == REST:
                    yield from self._off_a_break(person, link, untried, enders)
                else:
                    movers.append(person)
            reached = 0
            for person in movers:
                post = cells[person][slot]
                if self.tolls:
                    yield Link(slot, post, person, link)
                elif fit[post] & untried[slot] & ~reached:
                    # Where moves are free, a post is worth emptying only if it brings in somebody new.
                    reached |= fit[post]
                    within.append(Link(slot, post, person, link))

    def _off_a_break(self, person: int, link: Link, untried: list[int], enders: int) -> Iterator[Link]:
        board, slot, cells = self.board, link.slot, self.board.cells[person]
        most = board.most[person]
        before, after = board.beside(person, slot, self._work_along(person, link))
        if before + after >= most:
            instead = range(max(0, slot - min(before, most - after)), slot + min(after, most - before) + 1)
        elif enders >> person & 1:
            yield Link(slot, REST, person, link)
            return
        else:
            instead = board.future
        bit = 1 << person
        for other in instead:
            if untried[other] & bit and cells[other] != REST:
                untried[other] ^= bit
                if board.fitness.at[other].people[cells[other]] & untried[other]:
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
    return [Link(slot, post) for slot in slots for post in board.holes(slot) if post not in board.tied[slot]]


def cover(board: Board, slots: Sequence[int], *, until: int) -> None:
    """Fill all that can be filled in these slots, changing nothing from `until` on."""
    search = Search(board)
    search.untried[until:] = [0] * (board.pit.slots - until)
    for gap in gaps(board, slots):
        search.fill([gap])
