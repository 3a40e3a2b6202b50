"""Celery looks for an app's tasks here. Each procedure keeps its own."""

import tables.breaks.tasks
import tables.disputes.tasks
import tables.licences.tasks
import tables.players.tasks
