"""Django looks for an app's models here. Each folder keeps its own."""

from casino.records import discovery

discovery.load("models", ["floats"])
