import django.db.models.deletion
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("crawl", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reader",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("visited", models.DateTimeField()),
                ("seen", models.PositiveBigIntegerField()),
                ("visited_before", models.DateTimeField(null=True)),
                ("seen_before", models.PositiveBigIntegerField()),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("language", models.CharField(blank=True, max_length=10)),
                ("digest_day", models.DateField(null=True)),
                (
                    "digest_outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("sent", "Sent"),
                            ("nothing_new", "Nothing New"),
                            ("unreachable", "Unreachable"),
                            ("refused", "Refused"),
                            ("uncertain", "Uncertain"),
                        ],
                        max_length=12,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Anchor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("choice", models.CharField(max_length=32)),
                (
                    "stance",
                    models.CharField(
                        choices=[("follow", "Follow"), ("mute", "Mute")], max_length=6
                    ),
                ),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="anchors",
                        to="readers.reader",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MutedOutlet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.source",
                    ),
                ),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="muted_outlets",
                        to="readers.reader",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("reader", "source"), name="outlet_muted_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="MutedCategory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("politics", "Politics"),
                            ("economy", "Economy"),
                            ("world", "World"),
                            ("society", "Society"),
                            ("local", "Local"),
                            ("health", "Health"),
                            ("education", "Education"),
                            ("science", "Science and technology"),
                            ("culture", "Culture"),
                            ("sport", "Sport"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="muted_categories",
                        to="readers.reader",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("reader", "category"), name="category_muted_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ReadMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marked", models.DateTimeField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "reader",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="marks",
                        to="readers.reader",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["reader", "marked", "article"], name="marks_by_time")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("reader", "article"), name="one_mark")
                ],
            },
        ),
        migrations.CreateModel(
            name="SavedSearch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("query", models.TextField()),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("politics", "Politics"),
                            ("economy", "Economy"),
                            ("world", "World"),
                            ("society", "Society"),
                            ("local", "Local"),
                            ("health", "Health"),
                            ("education", "Education"),
                            ("science", "Science and technology"),
                            ("culture", "Culture"),
                            ("sport", "Sport"),
                        ],
                        max_length=10,
                    ),
                ),
                ("language", models.CharField(blank=True, max_length=35)),
                ("in_digest", models.BooleanField(default=True)),
                ("covered", models.PositiveBigIntegerField()),
                (
                    "outlet",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.source",
                    ),
                ),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="searches",
                        to="readers.reader",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("reader"),
                        models.F("query"),
                        models.F("category"),
                        models.F("language"),
                        django.db.models.functions.comparison.Coalesce(
                            "outlet", 0, output_field=models.BigIntegerField()
                        ),
                        name="saved_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="readers.reader",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("reader", "name"), name="token_named_once")
                ],
            },
        ),
    ]
