"""Celery looks for an app's tasks here. Each procedure keeps its own."""

import surveillance.audit.tasks
import surveillance.pairs.tasks
import surveillance.wheels.tasks
