"""The three kinds of data. Every model is exactly one of them."""

from django.db import models


class Evidence(models.Model):
    """Only ever added to. Triggers guard it, and the journal holds every row."""

    entry = models.BigIntegerField(editable=False)

    class Meta:
        abstract = True


class State(models.Model):
    """Changes, but only inside a journal entry, so that verification can replay it."""

    class Meta:
        abstract = True


class Working(models.Model):
    """Changes freely, can be erased, and is never in the journal."""

    class Meta:
        abstract = True


class MoneyField(models.BigIntegerField):
    """Minor units of the currency that the row or its record names."""
