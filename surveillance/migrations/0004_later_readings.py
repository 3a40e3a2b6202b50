from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [
        ("house", "0003_two_step"),
        ("records", "0003_live_pit"),
        ("surveillance", "0003_serviced_entry"),
        ("tables", "0003_adjustment_move"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="decision",
            name="a_confirmed_error_is_whole",
        ),
        migrations.AddField(
            model_name="roundlog",
            name="apart",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="roundlog",
            name="covers",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="decision",
            name="verdict",
            field=models.CharField(
                choices=[
                    ("overpaid", "Overpaid"),
                    ("underpaid", "Underpaid"),
                    ("irregular", "Irregular"),
                    ("unreadable", "Unreadable"),
                    ("correct", "Correct"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="finding",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("confirmed", "Confirmed"),
                    ("dismissed", "Dismissed"),
                    ("repeat", "Waiting in another log"),
                    ("replaced", "Replaced by a later reading"),
                    ("cleared", "Now correct"),
                ],
                db_index=True,
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="finding",
            name="verdict",
            field=models.CharField(
                choices=[
                    ("overpaid", "Overpaid"),
                    ("underpaid", "Underpaid"),
                    ("irregular", "Irregular"),
                    ("unreadable", "Unreadable"),
                    ("correct", "Correct"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("outcome", "dismissed"),
                    models.Q(
                        ("day__isnull", False),
                        ("table__isnull", False),
                        models.Q(
                            ("verdict__in", ["irregular", "correct"]),
                            models.Q(
                                ("due__isnull", False),
                                ("recorded__isnull", False),
                                models.Q(
                                    models.Q(("recorded__gt", models.F("due")), ("verdict", "overpaid")),
                                    models.Q(("recorded__lt", models.F("due")), ("verdict", "underpaid")),
                                    _connector="OR",
                                ),
                            ),
                            _connector="OR",
                        ),
                    ),
                    _connector="OR",
                ),
                name="a_confirmed_error_is_whole",
            ),
        ),
    ]
