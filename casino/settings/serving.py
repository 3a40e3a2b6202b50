"""How the site is reached, and where its background work goes."""

import environ

env = environ.Env()

DEBUG = False
ALLOWED_HOSTS = env.list("PITBOOK_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
# Set by `pitbook demo`. One-tap sign-in needs this and a house that is marked as practice.
SERVING_DEMO = env.bool("PITBOOK_SERVING_DEMO", default=False)
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", default="")
