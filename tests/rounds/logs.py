import io

from casino.rounds import Audit, Rules
from casino.rules.games import GAMES
from casino.rules.settlement import Conditions, Limits

HEADER = "round,player,bet,stake,result,net\n"


def rules(game="roulette", limits=None, **conditions):
    return Rules(GAMES[game], Conditions(limits=limits and Limits.parse(limits), **conditions))


def opened(content, under=None, **options):
    return Audit(
        io.BytesIO(content.encode() if isinstance(content, str) else content), under or rules(), **options
    )


def rows(content, under=None, **options):
    with opened(content, under, **options) as audit:
        return list(audit.rows())


def verdicts(content, under=None, **options):
    return [row.verdict for row in rows(content, under, **options)]
