"""One look: holding today's journal against all that was seen of it before."""

import secrets
from typing import NamedTuple

from casino.witness.client import Casino, TokenRefused
from casino.witness.proofs import Page, casino_id
from casino.witness.store import Store

ANOTHER_CASINO = (
    "The casino at {} is not the one that this witness has been watching: it is another, or an empty one, "
    "or its journal has been rebuilt from the first entry. Each casino needs a --home of its own."
)


class Finding(NamedTuple):
    # The first entry that is not as it was.
    entry: int
    text: str


def whole(casino: Casino, store: Store, *, accepting: bool = False) -> Finding | None:
    """Every entry is proved again, and new ones are kept."""
    return _from(0, casino, store, accepting=accepting)


def quick(casino: Casino, store: Store) -> Finding | None:
    """The last entry seen, whose hash covers all before it, and a page from anywhere that is not foretold."""
    if head := store.head:
        after = secrets.randbelow(head)
        if finding := _compare(casino.proofs(after, store.get("challenge")), after, casino, store):
            return finding
    return _from(max(head - 1, 0), casino, store)


def _from(after: int, casino: Casino, store: Store, *, accepting: bool = False) -> Finding | None:
    while True:
        page = casino.proofs(after, store.get("challenge"))
        if finding := _compare(page, after, casino, store):
            return finding
        head = store.head
        new = [proof for proof in page.proofs if proof.entry > head]
        broken = [proof.entry for proof in new if not proof.follows]
        if broken and not accepting:
            text = f"Entry {broken[0]:,} does not follow from the one before it. It has been altered."
            return Finding(broken[0], text)
        store.keep(new)
        store.save()
        if not page.proofs or page.proofs[-1].entry == page.last:
            return None
        # Pages overlap, so that a journal which is swapped between two of them cannot be joined to the first.
        after = page.proofs[-2:][0].entry


def who_refused(refusal: TokenRefused, casino: Casino, store: Store) -> Finding | None:
    is_another = store.head and refusal.casino not in (None, casino_id(store.hash_of(1)))
    return Finding(1, ANOTHER_CASINO.format(casino)) if is_another else None


def _compare(page: Page, after: int, casino: Casino, store: Store) -> Finding | None:
    head = store.head
    given = {proof.entry: (proof.hash, proof.answer) for proof in page.proofs if proof.entry <= head}
    kept = store.kept(after, page.proofs[-1].entry if page.proofs else after)
    if changed := [entry for entry in given.keys() | kept.keys() if given.get(entry) != kept.get(entry)]:
        first = min(changed)
        if first == 1:
            return Finding(1, ANOTHER_CASINO.format(casino))
        return Finding(
            first,
            f"The journal has been rebuilt: entry {first:,} is not as it was at {store.seen_at(first)}. "
            "A restore from a backup looks like this too, once the casino has played on.",
        )
    if page.last < head and (not page.proofs or page.proofs[-1].entry == page.last):
        return Finding(
            page.last + 1,
            f"The journal has been cut short: it ends at entry {page.last:,}, but had {head:,} at "
            f"{store.seen_at(head)}. An honest restore from a backup does this too.",
        )
    return None
