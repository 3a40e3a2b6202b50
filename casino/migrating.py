"""Migrations without the wait.

After each operation Django rebuilds every model related to the one that changed. Here nearly all are related,
through `Record`, so a new database took time in the square of their number: most of the demo's start.
"""

from collections.abc import Sequence
from typing import Any

from django.db import migrations
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState


class QuickMigration(migrations.Migration):
    """Rebuilds only the model that each operation changes. Not for one that changes a key or renames."""

    def apply(self, project_state: ProjectState, *arguments: Any, **options: Any) -> ProjectState:
        state = _RebuildsOneModel()
        vars(state).update(vars(project_state))
        # A clone is a plain ProjectState again.
        return super().apply(state, *arguments, **options).clone()


class _RebuildsOneModel(ProjectState):
    def reload_model(self, app_label: str, model_name: str, delay: bool = False) -> None:
        if "apps" in vars(self):
            # Django's own mark that relations may be stale. RunPython then gets every model rebuilt.
            self.is_delayed = True
            self.apps.unregister_model(app_label, model_name)
            self.apps.render_multiple([self.models[app_label, model_name]])


class ManyTables(QuickMigration):
    """For a migration that only adds. Its new tables are made whole, first, and the rest follows."""

    def __init__(self, name: str, app_label: str) -> None:
        super().__init__(name, app_label)
        new = {step.name_lower for step in self.operations if isinstance(step, migrations.CreateModel)}
        own = [step for step in self.operations if _model_of(step) in new]
        self.operations = [_CreateWhole(own), *(step for step in self.operations if step not in own)]


def _model_of(step: Operation) -> str:
    return str(getattr(step, "model_name_lower", None) or getattr(step, "name_lower", ""))


class _CreateWhole(Operation):
    def __init__(self, steps: Sequence[Operation]) -> None:
        self.steps = steps
        self.creations = [step for step in steps if isinstance(step, migrations.CreateModel)]

    def describe(self) -> str:
        return f"Create {len(self.creations)} models"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        # The rendered models are set aside, or each step would bring them up to date.
        rendered = vars(state).pop("apps", None)
        for step in self.steps:
            step.state_forwards(app_label, state)
        if rendered:
            rendered.render_multiple([state.models[app_label, step.name_lower] for step in self.creations])
            vars(state).update(apps=rendered, is_delayed=True)

    def database_forwards(self, *arguments: Any) -> None:
        for step in self.creations:
            step.database_forwards(*arguments)

    def database_backwards(self, *arguments: Any) -> None:
        for step in reversed(self.creations):
            step.database_backwards(*arguments)
