from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("office", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="NightlyRun",
            fields=[
                ("task", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("day", models.DateField()),
            ],
            options={
                "db_table": "nightly_run",
            },
        ),
    ]
