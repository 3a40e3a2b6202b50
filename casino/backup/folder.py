"""The folder of backups that Pitbook takes by itself."""

import re
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from casino.backup import format, recovery
from casino.backup.files import UNFINISHED
from casino.records.models import JournalEntry
from casino.refusals import Invalid, Refused

NIGHTLY, UNVERIFIED, BEFORE_UPGRADE = "nightly", "unverified", "before-upgrade"
ABANDONED_AFTER_S = 3600


def new_path(kind: str) -> Path:
    folder = Path(settings.BACKUP_DIR)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refused(f"The folder {folder} cannot be made: {error.strerror}.") from error
    for unfinished in folder.glob(UNFINISHED):
        with suppress(OSError):
            if abs(time.time() - unfinished.stat().st_mtime) > ABANDONED_AFTER_S:
                unfinished.unlink()
    return folder / f"{kind}-{timezone.now():%Y%m%dT%H%M%SZ}.pitbook"


def is_automatic(path: Path, kinds: Iterable[str] = (NIGHTLY, UNVERIFIED, BEFORE_UPGRADE)) -> bool:
    """Whether `new_path` named it."""
    return bool(re.fullmatch(rf"({'|'.join(kinds)})-\d{{8}}T\d{{6}}Z\.pitbook", path.name))


def prune(kind: str, *, newest: Path, kept: str) -> None:
    """Remove those of this kind that end earliest in the journal, and nothing else. The new one stays."""
    if not re.fullmatch("[1-9][0-9]{0,5}", kept.strip()):
        raise Refused(f"{newest} was written, but PITBOOK_BACKUPS_KEPT must be a whole number, 1 or more.")
    try:
        others = [path for path in newest.parent.iterdir() if is_automatic(path, [kind])]
        for path in _surplus(set(others) - {newest}, newest, int(kept)):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(
            f"{newest} was written, but older backups cannot be removed: {error.strerror}."
        ) from error


def _surplus(others: set[Path], newest: Path, kept: int) -> list[Path]:
    """Backups of entries that this journal lacks, as after a restore, are counted apart from its own."""
    own: list[tuple[int, bool, Path]] = []
    apart: list[tuple[int, bool, Path]] = []
    for path in others:
        if (end := _journal_end(path)) is None:
            continue
        entry, digest = end
        is_own = not digest or JournalEntry.objects.filter(entry=entry, hash=digest).exists()
        # Of two that hold the same entries, one that is dated in the future is the older.
        (own if is_own or end == _journal_end(newest) else apart).append((entry, path < newest, path))
    surplus = sorted(own, reverse=True)[kept - 1 :] + sorted(apart, reverse=True)[kept:]
    return [path for *_, path in surplus]


def _journal_end(path: Path) -> tuple[int, str] | None:
    """Its last entry and that entry's hash. A damaged file comes before all. None if there is no telling."""
    try:
        with closing(format.Reader(path, recovery.keys())) as reader:
            entry, digest = reader.header.anchor.split(":")
            return int(entry), digest
    except (format.TooNew, format.Locked):
        return None
    except (Invalid, ValueError) as error:
        return None if isinstance(error.__cause__, OSError) else (-1, "")
