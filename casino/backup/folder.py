"""The folder of backups that Pitbook takes by itself."""

import re
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from casino.backup.writing import UNFINISHED
from casino.refusals import Refused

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
            if time.time() - unfinished.stat().st_mtime > ABANDONED_AFTER_S:
                unfinished.unlink()
    return folder / f"{kind}-{timezone.now():%Y%m%dT%H%M%SZ}.pitbook"


def prune(kind: str, *, newest: Path, kept: str) -> None:
    """Remove the oldest of this kind and nothing else. The new one stays, whatever the clock did."""
    name = re.compile(rf"{kind}-\d{{8}}T\d{{6}}Z\.pitbook")
    if not re.fullmatch("[1-9][0-9]{0,5}", kept.strip()):
        raise Refused(f"{newest} was written, but PITBOOK_BACKUPS_KEPT must be a whole number, 1 or more.")
    try:
        others = [path for path in newest.parent.iterdir() if name.fullmatch(path.name)]
        for path in sorted(set(others) - {newest}, reverse=True)[int(kept) - 1 :]:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(
            f"{newest} was written, but older backups cannot be removed: {error.strerror}."
        ) from error
