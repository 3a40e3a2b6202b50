"""What a whole pit has to do next, where two or more of its tables have the same step."""

from collections import defaultdict
from collections.abc import Sequence

from casino.web.links import Link
from casino.web.submissions import MOST_IN_A_ROUND
from office.board.links import Linker
from office.board.queries.tiles import Tile
from office.board.steps import RESEAL, Step

# By the code of each table's next step.
_LABELS = {
    "seal-removal": "Unseal {} wheels",
    "pouch-draw": "Draw {} pouches",
    "card-check": "Check {} pouches",
    "float-issue": "Issue {} floats",
    "opening": "Open {} tables",
    "shift-count": "Count {} tables",
    "closing": "Second count of {}",
    "exchange": "Exchange {} floats",
    "float-return": "Return {} floats",
    "seal-placing": "Seal {} wheels",
}
# The forms that rounds write. Any other is signed by itself, as a slip is when its chips arrive.
_TO_SIGN = {
    "seal_removal": "seal removals",
    "card_check": "card checks",
    "float_issue": "float issues",
    "opening": "openings",
    "shift_count": "shift counts",
    "closing_sheet": "closes",
    "chip_summary": "closes",
    "exchange": "exchanges",
    "float_return": "float returns",
    "seal_placing": "seal placings",
}


def due_rounds(tiles: Sequence[Tile], linker: Linker) -> list[Link]:
    alike: dict[Step, list[Tile]] = defaultdict(list)
    to_sign: dict[str, list[Step]] = defaultdict(list)
    for tile in tiles:
        step = tile.step
        if step and step.submission in _LABELS and not tile.on_paper:
            alike[step._replace(pressing=True)].append(tile)
        elif step and step.waits_for and step.audience in _TO_SIGN and linker.may_take(step):
            to_sign[_TO_SIGN[step.audience]].append(step)
    links = []
    for forms, steps in to_sign.items():
        if len(shown := steps[:MOST_IN_A_ROUND]) > 1:
            url = linker.records(key for step in shown for key in step.records)
            links.append(Link(f"Sign {len(shown)} {forms}", url))
    for step, some in alike.items():
        label = "Re-seal {} pouches" if step == RESEAL else _LABELS[step.submission]
        links += _round(step._replace(label=label.format(min(len(some), MOST_IN_A_ROUND))), some, linker)
    return links


def rounds_in_play(tiles: Sequence[Tile], linker: Linker) -> list[Link]:
    """People decide when these are due."""
    live = [tile for tile in tiles if tile.is_live]
    to_count = [tile for tile in live if not tile.is_ahead and not tile.is_behind]
    return [
        *_round(Step("Shift counts", "shift-count"), to_count, linker),
        *_round(Step("Close tables", "closing"), live, linker),
    ]


def _round(step: Step, tiles: Sequence[Tile], linker: Linker) -> list[Link]:
    names = tuple(tile.name for tile in tiles[:MOST_IN_A_ROUND])
    url = linker.round(step.submission, table=names, **dict(step.chosen)) if names[1:] else ""
    return [Link(step.label, url)] if url else []
