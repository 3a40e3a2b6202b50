"""The product's settings in a throwaway home. With DATABASE_URL set, the tests run on that PostgreSQL."""

import atexit
import gc
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith(("PITBOOK_", "CELERY_"))]:
    del os.environ[_name]
os.environ["PITBOOK_HOME"] = tempfile.mkdtemp(prefix="pitbook-tests-")
atexit.register(shutil.rmtree, os.environ["PITBOOK_HOME"], ignore_errors=True)

# By default the collector walks all of Django and every collected test, again and again.
gc.set_threshold(50_000, 20, 50)

_umask = os.umask(0o022)

from casino.settings import *  # noqa: E402, F403
from casino.settings import DATABASES, HOME  # noqa: E402

# The settings narrow it, and the commands under test must not inherit that.
os.umask(_umask)

_database = DATABASES["default"]
if _database["ENGINE"].endswith("sqlite3"):
    # A file, because threads and the live server each need a connection of their own.
    _database["TEST"] = {"NAME": str(HOME / "tests.sqlite3")}
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF; PRAGMA temp_store=MEMORY"
    _database["OPTIONS"]["cached_statements"] = 2000

# Or every test client would begin by listing all the static files.
WHITENOISE_AUTOREFRESH = True
REQUESTS_A_MINUTE = 0
IDLE_MINUTES = 0
# No beat runs beside the tests, however long they take.
SILENCE_SECONDS = 10**9
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
