"""Where a casino's data is: its home, its secrets and its database."""

from typing import Any

import environ

from casino.home import DATABASE_FILE, find_home, secret

env = environ.Env()

HOME = find_home()
SECRET_KEY = secret(HOME, variable="PITBOOK_SECRET_KEY", file="secret-key")
PIN_PEPPER = secret(HOME, variable="PITBOOK_PIN_PEPPER", file="pin-pepper")

DATABASES: dict[str, dict[str, Any]]
if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / DATABASE_FILE}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 30,
        "transaction_mode": "IMMEDIATE",
        # Without recursive triggers, INSERT OR REPLACE deletes a row unseen by its guard.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON",
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
