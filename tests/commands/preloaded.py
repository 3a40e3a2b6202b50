"""What the fork server imports, once for all its children. Nothing here may read Django's settings."""

# ruff: noqa: F401
import gc

import argon2
import celery.app.amqp
import celery.apps.beat
import celery.apps.worker
import celery.bin.celery
import celery.concurrency.prefork
import celery.worker.consumer
import chardet
import click
import cryptography.x509
import django.contrib.auth.hashers
import django.contrib.auth.management
import django.contrib.postgres.fields
import django.core.management.commands.migrate
import django.core.wsgi
import django.db.backends.postgresql.base
import django.db.backends.sqlite3.base
import django.forms
import django.template.backends.django
import django.test
import django.views.generic
import django_filters
import django_stubs_ext
import drf_spectacular.utils
import environ
import filelock
import gunicorn.app.wsgiapp
import gunicorn.workers.gthread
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
import pythonjsonlogger.json
import requests
import rest_framework.serializers
import scipy
import segno
import waitress
import whitenoise.middleware
import yaml
from django.conf import settings

import casino.chance.wheels
import casino.planner
import casino.rounds
import casino.rules
import casino.tabular
import office.cli.second_copy
import office.cli.server

assert not settings.configured, "Every child would have the tests' own settings."

# By default the collector would walk all of this in each child, again and again.
gc.freeze()
gc.set_threshold(100_000)
