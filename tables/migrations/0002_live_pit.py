from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="period",
            name="game",
            field=models.CharField(
                choices=[
                    ("roulette", "Roulette"),
                    ("blackjack", "Blackjack"),
                    ("pontoon", "Pontoon"),
                    ("caribbean-stud", "Caribbean Stud"),
                    ("russian-poker", "Russian Poker"),
                    ("other", "Other game"),
                ],
                max_length=30,
            ),
        ),
        migrations.AlterField(
            model_name="table",
            name="game",
            field=models.CharField(
                choices=[
                    ("roulette", "Roulette"),
                    ("blackjack", "Blackjack"),
                    ("pontoon", "Pontoon"),
                    ("caribbean-stud", "Caribbean Stud"),
                    ("russian-poker", "Russian Poker"),
                    ("other", "Other game"),
                ],
                max_length=30,
            ),
        ),
    ]
