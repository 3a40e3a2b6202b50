"""What the fork server imports, once for all its children. Nothing here may read Django's settings."""

import gc
import os
from contextlib import suppress
from importlib import import_module

MODULES = """
    argon2 celery.app.amqp celery.apps.beat celery.apps.worker celery.bin.celery chardet click
    cryptography.x509 environ filelock gunicorn.app.wsgiapp kombu.transport.redis minio numpy openpyxl
    paramiko PIL.Image platformdirs psycopg pytest requests segno waitress yaml

    django.contrib.auth.hashers django.contrib.postgres.fields django.core.management.commands.migrate
    django.core.wsgi django.db.backends.postgresql.base django.db.backends.sqlite3.base django.forms
    django.template.backends.django django.test django.views.generic rest_framework.serializers

    casino.planner casino.rounds casino.rules casino.tabular
""".split()  # noqa: SIM905

# So that a module which does read them fails here, and does not keep the tests' settings.
os.environ.pop("DJANGO_SETTINGS_MODULE", None)
for name in MODULES:
    import_module(name)
with suppress(OSError):
    import_module("weasyprint")

# A quarter of a migration's time went on looking for garbage.
gc.freeze()
gc.set_threshold(100_000)
