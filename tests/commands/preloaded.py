"""What the fork server imports, once for all its children. Nothing here may read Django's settings."""

# ruff: noqa: F401
import gc
from contextlib import suppress

import argon2
import celery.app.amqp
import celery.apps.beat
import celery.apps.worker
import celery.bin.celery
import chardet
import click
import cryptography.x509
import django.contrib.auth.hashers
import django.contrib.postgres.fields
import django.core.management.commands.migrate
import django.core.wsgi
import django.db.backends.postgresql.base
import django.db.backends.sqlite3.base
import django.forms
import django.template.backends.django
import django.test
import django.views.generic
import environ
import filelock
import gunicorn.app.wsgiapp
import kombu.transport.redis
import minio
import numpy
import openpyxl
import paramiko
import PIL.Image
import platformdirs
import psycopg
import pyotp
import pyrage
import pytest
import requests
import rest_framework.serializers
import segno
import waitress
import yaml
from django.conf import settings

import casino.planner
import casino.rounds
import casino.rules
import casino.tabular

with suppress(OSError):
    import weasyprint

assert not settings.configured, "Every child would have the tests' own settings."

# By default the collector would walk all of this in each child, again and again.
gc.freeze()
gc.set_threshold(100_000)
