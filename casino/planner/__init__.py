"""The break list's planner. Plain Python over NumPy and SciPy: it knows nothing of clocks or databases.

>>> pit = Pit(4, 3, [Table("AR1", "roulette", range(4))], [
...     Person(name, {"roulette": 1}, range(4)) for name in ("301", "302")])
>>> plan(pit).uncovered
()
"""

from casino.planner.moves import TableMove, table_moves
from casino.planner.pit import BREAK, OFF, BadPit, Job, Person, Pit, Post, Rows, Table, Watch, watches_of
from casino.planner.plans import Change, Plan, plan
from casino.planner.rules import Breach, Rule, breaches, posts_for, would_break
from casino.planner.shortfalls import Cause, Shortfall, shortfalls

__all__ = [
    "BREAK", "OFF", "BadPit", "Breach", "Cause", "Change", "Job", "Person", "Pit", "Plan", "Post", "Rows",
    "Rule", "Shortfall", "Table", "TableMove", "Watch", "breaches", "plan", "posts_for", "shortfalls",
    "table_moves", "watches_of", "would_break",
]  # fmt: skip
