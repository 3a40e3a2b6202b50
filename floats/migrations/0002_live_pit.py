import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("floats", "0001_initial"),
        ("records", "0003_live_pit"),
        ("tables", "0002_live_pit"),
    ]

    operations = [
        migrations.CreateModel(
            name="HourlyEstimate",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                ("value_low", models.BooleanField(null=True, verbose_name="a chip value is running out")),
                (
                    "period",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                    ),
                ),
            ],
            options={
                "db_table": "hourly_estimate",
                "indexes": [models.Index(fields=["period", "record"], name="estimates_in_order")],
            },
        ),
    ]
