import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [
        ("tables", "0003_adjustment_move"),
    ]

    operations = [
        migrations.AddField(
            model_name="tablerules",
            name="chips",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="tablerules",
            name="cut_over",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="tablerules",
            name="from_day",
            field=models.DateField(null=True),
        ),
        migrations.CreateModel(
            name="GameVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("game", models.TextField(blank=True)),
                ("smallest_chip", casino.house.kinds.MoneyField(default=1)),
                ("dozen_minimum", casino.house.kinds.MoneyField(null=True)),
                ("dozen_maximum", casino.house.kinds.MoneyField(null=True)),
                ("even_chance_minimum", casino.house.kinds.MoneyField(null=True)),
                ("even_chance_maximum", casino.house.kinds.MoneyField(null=True)),
                ("from_day", models.DateField(null=True)),
                (
                    "house_game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.housegame"
                    ),
                ),
            ],
            options={
                "db_table": "game_version",
                "ordering": ["id"],
            },
        ),
    ]
