"""Deciding who works when, a slot at a time."""

from collections.abc import Sequence
from random import Random

from casino.planner.board import NOBODY, REST, Board
from casino.planner.chains import cover
from casino.planner.fitness import members

_GOLDEN = 0.6180339887


def sweep(board: Board, *, luck: Random | None = None, like: Sequence[int] | None = None) -> Board:
    """The freshest work first. `luck` varies that; `like` is the slots that each should work if they can."""
    board = board.copy()
    stripes, on = _stripes(board), board.fitness.on
    served = [hours - sum(on[slot] >> i & 1 for slot in board.future) for i, hours in enumerate(board.hours)]
    if luck:
        luck.shuffle(stripes)
    for slot in board.future:
        keys = {}
        for person in members(on[slot]):
            served[person] += 1
            work, most = board.work[person], board.most[person]
            before, after = board.beside(person, slot, work)
            if before + after < most and board.loose[slot] >> person & 1:
                tired = (before + after) / most + (luck.random() ** 3 if luck else 0)
                unlike = like is not None and not like[person] >> slot & 1
                keys[person] = (unlike, tired, work.bit_count() / served[person], stripes[person])
        _match(board, slot, sorted(keys, key=keys.__getitem__))
        cover(board, [slot], until=slot + 1)
    cover(board, board.future, until=board.pit.slots)
    return board


def _stripes(board: Board) -> list[float]:
    """An order in which any few neighbours are of mixed strength, so the best do not all rest together."""
    staff = board.pit.staff
    stripes = [0.0] * len(staff)
    for rank, person in enumerate(sorted(range(len(staff)), key=lambda i: -sum(staff[i].skills.values()))):
        stripes[person] = rank * _GOLDEN % 1
    return stripes


def _match(board: Board, slot: int, order: list[int]) -> None:
    """Cover as many posts as can be covered, with those who come first in the order."""
    holes, holders = board.holes(slot), board.holders[slot]
    tied = [post for post in holes if post in board.tied[slot]]
    empty = untried = sum(1 << post for post in holes)
    first = sum(1 << post for post in tied)
    cannot_stay = {
        p: sum(1 << post for post in tied if not board.may_stay(p, slot, post)) for p in order if tied
    }
    posts_of: dict[int, int] = {}
    for person in order:
        if not empty:
            break
        posts_of[person] = board.fitness.at[slot].posts[person] & ~cannot_stay.get(person, 0)
        # A search for an empty post, through those who would have to move over.
        queue, left = [person], untried
        wanted_by: dict[int, int] = {}
        for mover in queue:
            if reached := posts_of[mover] & empty:
                post = next(members(reached & first or reached))
                empty &= ~(1 << post)
                while (vacated := board.cells[mover][slot]) != REST:
                    board.put(mover, slot, post)
                    mover, post = wanted_by[vacated], vacated
                board.put(mover, slot, post)
                break
            for post in members(posts_of[mover] & left):
                wanted_by[post] = mover
                queue.append(holders[post])
            left &= ~posts_of[mover]
        else:
            untried = left
    for post in tied:
        if holders[post] != NOBODY:
            board.pin_stint(holders[post], slot, post)
