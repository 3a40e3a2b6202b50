"""A half-entered blind count. It is kept on the server, and opens only to its author's PIN."""

from datetime import datetime, timedelta

from casino.records import canonical
from casino.records.acts import Signer
from casino.records.journal import UNSTORABLE
from casino.records.models import Draft
from casino.records.pages.controls import Typed
from casino.refusals import Invalid, Refused

# Tomorrow's count of the same table must not begin from today's figures.
KEPT_FOR = timedelta(hours=12)
MOST_CHARACTERS = 20_000


def keep(author: Signer, subject: str, typed: Typed, *, now: datetime) -> None:
    text = "".join(name + "".join(texts) for name, texts in typed.items())
    if len(text) > MOST_CHARACTERS or UNSTORABLE.search(text):
        raise Invalid("That cannot be kept: it is too long, or holds a control character.")
    kept = {"at": now.isoformat(), "inputs": typed}
    Draft.objects.update_or_create(author=author.staff, subject=_short(subject), defaults={"typed": kept})


def reopen(author: Signer, subject: str, *, now: datetime) -> Typed:
    for draft in Draft.objects.filter(author=author.staff, subject=_short(subject)):
        if now - datetime.fromisoformat(draft.typed["at"]) <= KEPT_FOR:
            return dict(draft.typed["inputs"])
        draft.delete()
    raise Refused(f"No count is kept here for {author.staff}. A count is kept for 12 hours.")


def erase(author: Signer, subject: str) -> None:
    Draft.objects.filter(author=author.staff, subject=_short(subject)).delete()


def _short(subject: str) -> str:
    return canonical.sha256(subject)
