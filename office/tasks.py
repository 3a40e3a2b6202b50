"""Celery looks for an app's tasks here. Each procedure keeps its own."""

import office.luck.tasks
import office.mail.tasks
import office.nightly.tasks
import office.recovery.tasks
import office.reports.tasks
import office.safeguards.tasks
