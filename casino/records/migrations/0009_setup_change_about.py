from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [("records", "0008_notice_about")]

    operations = [
        migrations.AddField(
            model_name="setupchange", name="about", field=models.CharField(max_length=120, null=True)
        ),
    ]
