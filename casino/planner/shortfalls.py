"""Which posts are uncovered, when and why, and what would mend it."""

from dataclasses import dataclass
from enum import StrEnum

from casino.planner.pit import Job, Pit, Rows
from casino.planner.rules import whole_rows


class Cause(StrEnum):
    TOO_FEW = "too_few"


@dataclass(frozen=True)
class Shortfall:
    post: str
    job: Job
    slot: int
    cause: Cause
    why: str
    remedies: tuple[str, ...]


def shortfalls(pit: Pit, rows: Rows) -> list[Shortfall]:
    whole = whole_rows(pit, rows)
    found = []
    for slot in range(pit.now, pit.slots):
        held = {row[slot] for row in whole.values()}
        for post in pit.posts:
            if slot in post.open and post.name not in held:
                remedy = f"Bring in one more {post.job}."
                found.append(
                    Shortfall(post.name, post.job, slot, Cause.TOO_FEW, "Nobody is free.", (remedy,))
                )
    return found
