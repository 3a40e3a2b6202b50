"""Where the nightly backups go, and how many stay."""

import os
from pathlib import Path

from casino.home import find_home

# A relative path is taken from the home, because the server and its worker may be started anywhere.
BACKUP_DIR = find_home() / Path(os.environ.get("PITBOOK_BACKUP_DIR") or "backups").expanduser()
# As it was typed. A mistake here fails the nightly backup, where a manager sees it, and stops nothing else.
BACKUPS_KEPT = os.environ.get("PITBOOK_BACKUPS_KEPT") or "14"
