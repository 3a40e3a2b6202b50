import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("house", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=80)),
                ("card", models.CharField(max_length=30, null=True, unique=True, verbose_name="card number")),
                ("description", models.CharField(blank=True, max_length=120)),
                ("search_text", models.TextField()),
                (
                    "bar",
                    models.CharField(
                        blank=True,
                        choices=[("barred", "Barred"), ("self_excluded", "Self-excluded")],
                        max_length=15,
                    ),
                ),
                ("bar_until", models.DateField(null=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="house.player",
                    ),
                ),
            ],
            options={
                "db_table": "player",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("card__isnull", True), ("description", ""), ("name", ""), _negated=True
                        ),
                        name="player_can_be_told",
                    )
                ],
            },
        ),
    ]
