import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=32, unique=True)),
                ("stated_source", models.CharField(blank=True, max_length=200)),
                ("external_id", models.CharField(blank=True, db_index=True, max_length=500)),
                ("url", models.URLField(blank=True, max_length=2000)),
                ("address_hash", models.CharField(blank=True, db_index=True, max_length=32)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("is_pruned", models.BooleanField(default=False)),
                ("published", models.DateTimeField(db_index=True)),
                (
                    "date_precision",
                    models.CharField(
                        choices=[("time", "Time"), ("day", "Day"), ("unknown", "Unknown")],
                        default="time",
                        max_length=7,
                    ),
                ),
                ("lang", models.CharField(blank=True, max_length=35)),
                ("category", models.CharField(blank=True, max_length=200)),
                ("tags", models.JSONField(blank=True, default=list)),
                ("revision", models.PositiveBigIntegerField(unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "page_budget",
                    models.PositiveIntegerField(
                        default=500,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "pages_per_site",
                    models.PositiveIntegerField(
                        default=200,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "site_budget",
                    models.PositiveIntegerField(
                        default=200,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "max_depth",
                    models.PositiveSmallIntegerField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "delay",
                    models.FloatField(
                        default=2.0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(600),
                        ],
                    ),
                ),
                (
                    "repeat_days",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Never"), (1, "Every day"), (7, "Every week")], default=0
                    ),
                ),
                ("query", models.CharField(blank=True, max_length=200)),
                ("search_failure", models.CharField(blank=True, max_length=30)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Not crawled yet"),
                            ("running", "Crawling"),
                            ("paused", "Paused"),
                            ("spent", "Finished: the budget of pages is spent"),
                            ("exhausted", "Finished: no link is left within the budgets"),
                            ("untaught", "Stopped: there is no readable example of the topic"),
                        ],
                        default="new",
                        max_length=10,
                    ),
                ),
                ("round_started", models.DateTimeField(blank=True, null=True)),
                ("is_seeded", models.BooleanField(default=False)),
                ("tally", models.JSONField(blank=True, default=dict)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("taught", models.PositiveIntegerField(default=0)),
                ("learnt", models.PositiveIntegerField(default=0)),
                ("classifier", models.BinaryField(default=b"")),
                ("words_for", models.JSONField(blank=True, default=list)),
                ("words_against", models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(max_length=2000)),
                ("key", models.CharField(max_length=32, unique=True)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("is_paused", models.BooleanField(default=False)),
                (
                    "next_poll",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("held_until", models.DateTimeField(null=True)),
                ("etag", models.CharField(blank=True, max_length=500)),
                ("last_modified", models.CharField(blank=True, max_length=500)),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("last_success", models.DateTimeField(null=True)),
                ("newest_article", models.DateTimeField(null=True)),
                ("pace", models.DurationField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.CharField(blank=True, max_length=30)),
                ("error_status", models.PositiveSmallIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="HostTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=300, unique=True)),
                ("free_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="RobotsFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("origin", models.CharField(max_length=300, unique=True)),
                ("text", models.TextField(blank=True)),
                ("failure", models.CharField(blank=True, max_length=30)),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=32, unique=True)),
                ("address_hash", models.CharField(blank=True, db_index=True, max_length=32)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="WantedText",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="crawl.article",
                    ),
                ),
                ("host", models.CharField(max_length=300)),
                ("asked", models.DateTimeField(default=django.utils.timezone.now)),
                ("due", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ArticleVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("replaced", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="crawl.article",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="FeedGap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(db_index=True)),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaps",
                        to="crawl.feed",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("receiving", "Arriving"),
                            ("reading", "Being read"),
                            ("preview", "Waiting for your go-ahead"),
                            ("failed", "Could not be read"),
                            ("storing", "Not finished"),
                            ("done", "Done"),
                            ("undoing", "Being undone"),
                            ("undone", "Undone"),
                        ],
                        max_length=9,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("is_upload", models.BooleanField(default=False)),
                ("language", models.CharField(blank=True, max_length=10)),
                ("options", models.JSONField(blank=True, default=dict)),
                ("readings", models.PositiveSmallIntegerField(default=0)),
                ("rows", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0)),
                ("updated", models.PositiveIntegerField(default=0)),
                ("unchanged", models.PositiveIntegerField(default=0)),
                ("refused", models.PositiveIntegerField(default=0)),
                ("repeated", models.PositiveIntegerField(default=0)),
                ("rejected", models.PositiveIntegerField(default=0)),
                (
                    "editor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="written_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="articles",
                to="crawl.import",
            ),
        ),
        migrations.CreateModel(
            name="RevisionCounter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last", models.PositiveBigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("id", 1)), name="one_revision_counter"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("site", models.CharField(blank=True, db_index=True, max_length=255)),
                ("is_sample", models.BooleanField(default=False)),
                ("is_blocked", models.BooleanField(default=False)),
                (
                    "added_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sources",
                        to="crawl.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutletRedirect",
            fields=[
                ("id", models.PositiveBigIntegerField(primary_key=True, serialize=False)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.source",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="feed",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="feeds",
                to="crawl.source",
            ),
        ),
        migrations.AddField(
            model_name="article",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="articles",
                to="crawl.source",
            ),
        ),
        migrations.CreateModel(
            name="SourceAlias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255, unique=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="crawl.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("drafts", models.TextField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="crawl.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_number", models.PositiveSmallIntegerField()),
                ("file_name", models.CharField(max_length=255)),
                ("data", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="crawl.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadProblem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.TextField()),
                ("reason", models.TextField()),
                ("is_error", models.BooleanField()),
                ("row", models.TextField(blank=True)),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="problems",
                        to="crawl.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FoundFeed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("url", models.URLField(max_length=2000)),
                ("site", models.CharField(max_length=255)),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="crawl.crawl",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("crawl", "key"), name="one_found_feed")
                ],
            },
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("url", models.URLField(max_length=2000)),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("anchor", models.CharField(blank=True, max_length=200)),
                ("lang", models.CharField(blank=True, max_length=35)),
                ("is_start", models.BooleanField(default=False)),
                ("is_urgent", models.BooleanField(default=False)),
                ("verdict", models.BooleanField(blank=True, null=True)),
                ("visited", models.DateTimeField(blank=True, null=True)),
                ("failure", models.CharField(blank=True, max_length=30)),
                ("status", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("not_before", models.DateTimeField(blank=True, null=True)),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leads",
                        to="crawl.crawl",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("crawl", "key"), name="one_lead_an_address")
                ],
            },
        ),
        migrations.CreateModel(
            name="Overwritten",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("content", models.JSONField()),
                ("published", models.DateTimeField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overwritten",
                        to="crawl.article",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overwritten",
                        to="crawl.import",
                    ),
                ),
                (
                    "written_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="crawl.import",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("by", "article"), name="overwritten_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("url", models.URLField(blank=True, max_length=2000)),
                ("site", models.CharField(blank=True, max_length=255)),
                ("number", models.PositiveIntegerField(blank=True, null=True)),
                ("fetched", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("lang", models.CharField(blank=True, max_length=35)),
                ("published", models.CharField(blank=True, max_length=40)),
                ("links", models.JSONField(default=list)),
                ("score", models.FloatField(default=-1)),
                ("verdict", models.BooleanField(blank=True, null=True)),
                ("terms", models.BinaryField(default=b"")),
                ("link_keys", models.BinaryField(default=b"")),
                ("sketch", models.BinaryField(default=b"")),
                (
                    "copy_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.page",
                    ),
                ),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="crawl.crawl",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["crawl", "number", "score", "verdict", "copy_of"],
                        name="page_standing",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("crawl", "key"), name="one_page_an_address")
                ],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=32)),
                ("entry_id", models.CharField(blank=True, max_length=500)),
                ("title_digest", models.CharField(max_length=32)),
                ("body_digest", models.CharField(max_length=32)),
                ("last_seen", models.DateTimeField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="crawl.feed",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("feed", "identity"), name="sighted_once")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(
                condition=models.Q(("is_pruned", False)), fields=["published"], name="unpruned"
            ),
        ),
        migrations.AddConstraint(
            model_name="article",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("body", ""), ("is_pruned", False), ("title", ""), _negated=True
                ),
                name="article_has_text",
            ),
        ),
        migrations.AddConstraint(
            model_name="article",
            constraint=models.CheckConstraint(
                condition=models.Q(("date_precision__in", ["time", "day", "unknown"])),
                name="article_date_precision",
            ),
        ),
    ]
