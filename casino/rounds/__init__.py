"""Holds a round log against the rules, a round at a time. No Django.

>>> from io import BytesIO
>>> from casino.rules.games import GAMES
>>> with Audit(BytesIO(b"bet,stake,result,net\\n17,10,17,170"), Rules(GAMES["roulette"])) as audit:
...     [(row.line, row.verdict.value, row.due) for row in audit.findings()]
[(2, 'underpaid', 35000)]
"""

from casino.rounds.audit import Audit, Choose, Progress
from casino.rounds.log import BOUNDS, MAX_ROUND_ROWS
from casino.rounds.spreads import observed_spread
from casino.rounds.verdicts import FINDINGS, FindingsFile, Row, Rules, Summary, Verdict, write_findings
from casino.tabular import Unusable

__all__ = [
    "BOUNDS",
    "FINDINGS",
    "MAX_ROUND_ROWS",
    "Audit",
    "Choose",
    "FindingsFile",
    "Progress",
    "Row",
    "Rules",
    "Summary",
    "Unusable",
    "Verdict",
    "observed_spread",
    "write_findings",
]
