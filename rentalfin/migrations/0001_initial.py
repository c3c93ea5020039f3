import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import ledger.models.base


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ledger", "0002_initial"),
        ("reservations", "0001_initial"),
        ("review", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="KeptOutlook",
            fields=[
                (
                    "property",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.property",
                    ),
                ),
                ("made_from", models.TextField()),
                ("content", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Upkeep",
            fields=[
                (
                    "job",
                    models.CharField(
                        choices=[("backup", "Backup"), ("verify", "Verify"), ("heartbeat", "Heartbeat")],
                        max_length=20,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("tried_at", models.DateTimeField()),
                ("good_at", models.DateTimeField(null=True)),
                ("key_mark", models.CharField(max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Bot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("telegram", "Telegram"),
                            ("whatsapp", "WhatsApp"),
                            ("web", "Web"),
                            ("terminal", "Terminal"),
                            ("email", "E-mail"),
                        ],
                        max_length=10,
                    ),
                ),
                ("remote_id", models.TextField()),
                ("name", models.TextField()),
                ("sealed_token", models.TextField(blank=True)),
                ("sealed_app_secret", models.TextField(blank=True)),
                ("verify_token", models.TextField(blank=True)),
                ("template", models.TextField(blank=True)),
                ("template_language", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Controls",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("instructions", models.TextField(blank=True, verbose_name="instructions")),
                ("greeting", models.TextField(blank=True, verbose_name="greeting")),
                ("model", models.TextField(blank=True, verbose_name="model")),
                (
                    "monthly_cap",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="monthly cap"
                    ),
                ),
                ("tools_off", models.JSONField(default=list, verbose_name="tools switched off")),
                ("is_stopped", models.BooleanField(default=False, verbose_name="stopped")),
                (
                    "workspace",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "verbose_name": "assistant settings",
                "verbose_name_plural": "assistant settings",
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("telegram", "Telegram"),
                            ("whatsapp", "WhatsApp"),
                            ("web", "Web"),
                            ("terminal", "Terminal"),
                            ("email", "E-mail"),
                        ],
                        max_length=10,
                    ),
                ),
                ("address", models.TextField(blank=True)),
                ("is_current", models.BooleanField(default=True)),
                ("language", models.CharField(max_length=10)),
                ("unread", models.PositiveIntegerField(default=0)),
                ("state", models.JSONField(default=dict)),
                ("last_heard_at", models.DateTimeField(null=True)),
                ("last_message_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "bot",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="rentalfin.bot"
                    ),
                ),
                (
                    "taken_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HistoricalControls",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("instructions", models.TextField(blank=True, verbose_name="instructions")),
                ("greeting", models.TextField(blank=True, verbose_name="greeting")),
                ("model", models.TextField(blank=True, verbose_name="model")),
                (
                    "monthly_cap",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="monthly cap"
                    ),
                ),
                ("tools_off", models.JSONField(default=list, verbose_name="tools switched off")),
                ("is_stopped", models.BooleanField(default=False, verbose_name="stopped")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical assistant settings",
                "verbose_name_plural": "historical assistant settings",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalIssuedStatement",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("period", models.CharField(max_length=7, verbose_name="period")),
                ("last_day", models.DateField(verbose_name="last day")),
                ("version", models.PositiveSmallIntegerField(verbose_name="version")),
                ("partner_ids", models.JSONField(default=list, verbose_name="partners")),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="issued")),
                ("in_passing", models.BooleanField(default=False, verbose_name="closed with a later month")),
                ("checks_failed", models.JSONField(default=list, verbose_name="checks not passed")),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("withdrawn_at", models.DateTimeField(null=True, verbose_name="withdrawn")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "document",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.document",
                    ),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.property",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "historical issued statement",
                "verbose_name_plural": "historical issued statements",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalRemembered",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("key", models.TextField()),
                ("value", models.JSONField(verbose_name="value")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical way to read files",
                "verbose_name_plural": "historical ways to read files",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalStayTaxFacts",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "payer",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("individual", "An individual"),
                            ("abroad", "Someone abroad"),
                            ("company", "A company"),
                        ],
                        max_length=20,
                        verbose_name="who paid",
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("rental", "Rented at a fair price"),
                            ("personal", "Personal use"),
                            ("idle", "Repairs, or not used"),
                        ],
                        max_length=20,
                        verbose_name="use",
                    ),
                ),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.property",
                    ),
                ),
                (
                    "reservation",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reservations.reservation",
                        verbose_name="reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical tax treatment of a stay",
                "verbose_name_plural": "historical tax treatments of stays",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalSubscription",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("kinds", models.JSONField(default=list, verbose_name="alerts")),
                ("by_chat", models.BooleanField(default=True, verbose_name="by chat")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("language", models.CharField(max_length=10, verbose_name="language")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical choice of alerts",
                "verbose_name_plural": "historical choices of alerts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalTaxMapping",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "form",
                    models.CharField(
                        choices=[("carne_leao", "Carnê-leão"), ("schedule_e", "Schedule E")],
                        max_length=20,
                        verbose_name="tax form",
                    ),
                ),
                ("line", models.CharField(max_length=20, verbose_name="tax line")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.category",
                        verbose_name="category",
                    ),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical tax line of a category",
                "verbose_name_plural": "historical tax lines of categories",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalToken",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("digest", models.CharField(max_length=64)),
                ("can_write", models.BooleanField(default=False, verbose_name="may make entries")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                ("expires_at", models.DateTimeField(verbose_name="expires")),
                ("revoked_at", models.DateTimeField(null=True, verbose_name="revoked")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical token",
                "verbose_name_plural": "historical tokens",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalUpload",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("name", models.TextField(verbose_name="name")),
                ("options", models.JSONField(default=dict)),
                ("signature", models.TextField(blank=True)),
                ("first_day", models.DateField(null=True, verbose_name="first day")),
                ("last_day", models.DateField(null=True, verbose_name="last day")),
                ("relies_on_earlier", models.BooleanField(default=False)),
                (
                    "comparison",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("report", "The manager's report against the books"),
                            ("bank", "The bank against the declared payouts"),
                            ("channel", "A channel's export against the manager's statements"),
                        ],
                        max_length=10,
                        verbose_name="compared as",
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.document",
                    ),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.property",
                    ),
                ),
                (
                    "scan",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.document",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical file",
                "verbose_name_plural": "historical files",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="IssuedStatement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("period", models.CharField(max_length=7, verbose_name="period")),
                ("last_day", models.DateField(verbose_name="last day")),
                ("version", models.PositiveSmallIntegerField(verbose_name="version")),
                ("partner_ids", models.JSONField(default=list, verbose_name="partners")),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="issued")),
                ("in_passing", models.BooleanField(default=False, verbose_name="closed with a later month")),
                ("checks_failed", models.JSONField(default=list, verbose_name="checks not passed")),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("withdrawn_at", models.DateTimeField(null=True, verbose_name="withdrawn")),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.document",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="statements",
                        to="ledger.property",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "issued statement",
                "verbose_name_plural": "issued statements",
            },
        ),
        migrations.CreateModel(
            name="HistoricalDelivery",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("address", models.EmailField(max_length=254, verbose_name="e-mail")),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="sent")),
                ("error", models.TextField(blank=True, verbose_name="error")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "partner",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.partner",
                        verbose_name="partner",
                    ),
                ),
                (
                    "statement",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="rentalfin.issuedstatement",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical e-mailed statement",
                "verbose_name_plural": "historical e-mailed statements",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.EmailField(max_length=254, verbose_name="e-mail")),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="sent")),
                ("error", models.TextField(blank=True, verbose_name="error")),
                (
                    "partner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.partner",
                        verbose_name="partner",
                    ),
                ),
                (
                    "statement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="rentalfin.issuedstatement",
                    ),
                ),
            ],
            options={
                "verbose_name": "e-mailed statement",
                "verbose_name_plural": "e-mailed statements",
            },
        ),
        migrations.CreateModel(
            name="Knowledge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("note", "Note"), ("faq", "FAQ"), ("file", "File")], max_length=10)),
                ("title", models.TextField()),
                ("text", models.TextField()),
                ("for_partners", models.BooleanField(default=False)),
                (
                    "property",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.property"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LinkCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("language", models.CharField(max_length=10)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "author",
                    models.CharField(
                        choices=[
                            ("person", "Person"),
                            ("assistant", "Assistant"),
                            ("accountant", "Accountant"),
                            ("alert", "Alert"),
                            ("template", "WhatsApp template"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for an answer"),
                            ("handled", "Handled"),
                            ("queued", "Being sent"),
                            ("held", "Held until the person writes"),
                            ("sent", "Sent"),
                            ("dead", "Failed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("remote_id", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("pressed", models.TextField(blank=True)),
                ("buttons", models.JSONField(default=list)),
                ("file_name", models.TextField(blank=True)),
                ("file_id", models.TextField(blank=True)),
                ("file", models.BinaryField(null=True)),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("stored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("next_try_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                ("trace", models.JSONField(default=list)),
                (
                    "awaits",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="review.draft"
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="messages",
                        to="rentalfin.conversation",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("page", models.PositiveIntegerField(null=True)),
                ("text", models.TextField()),
                ("words", django.contrib.postgres.search.SearchVectorField()),
                (
                    "knowledge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="passages", to="rentalfin.knowledge"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remembered",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("key", models.TextField()),
                ("value", models.JSONField(verbose_name="value")),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "way to read files",
                "verbose_name_plural": "ways to read files",
            },
        ),
        migrations.CreateModel(
            name="StayTaxFacts",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "payer",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("individual", "An individual"),
                            ("abroad", "Someone abroad"),
                            ("company", "A company"),
                        ],
                        max_length=20,
                        verbose_name="who paid",
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("rental", "Rented at a fair price"),
                            ("personal", "Personal use"),
                            ("idle", "Repairs, or not used"),
                        ],
                        max_length=20,
                        verbose_name="use",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.property"
                    ),
                ),
                (
                    "reservation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tax_facts",
                        to="reservations.reservation",
                        verbose_name="reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "tax treatment of a stay",
                "verbose_name_plural": "tax treatments of stays",
            },
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kinds", models.JSONField(default=list, verbose_name="alerts")),
                ("by_chat", models.BooleanField(default=True, verbose_name="by chat")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("language", models.CharField(max_length=10, verbose_name="language")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "choice of alerts",
                "verbose_name_plural": "choices of alerts",
            },
        ),
        migrations.CreateModel(
            name="Alerted",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                (
                    "subscription",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alerted",
                        to="rentalfin.subscription",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TaxMapping",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "form",
                    models.CharField(
                        choices=[("carne_leao", "Carnê-leão"), ("schedule_e", "Schedule E")],
                        max_length=20,
                        verbose_name="tax form",
                    ),
                ),
                ("line", models.CharField(max_length=20, verbose_name="tax line")),
                (
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.category",
                        verbose_name="category",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "verbose_name": "tax line of a category",
                "verbose_name_plural": "tax lines of categories",
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("can_write", models.BooleanField(default=False, verbose_name="may make entries")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                ("expires_at", models.DateTimeField(verbose_name="expires")),
                ("revoked_at", models.DateTimeField(null=True, verbose_name="revoked")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tokens", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "verbose_name": "token",
                "verbose_name_plural": "tokens",
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(verbose_name="name")),
                ("options", models.JSONField(default=dict)),
                ("signature", models.TextField(blank=True)),
                ("first_day", models.DateField(null=True, verbose_name="first day")),
                ("last_day", models.DateField(null=True, verbose_name="last day")),
                ("relies_on_earlier", models.BooleanField(default=False)),
                (
                    "comparison",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("report", "The manager's report against the books"),
                            ("bank", "The bank against the declared payouts"),
                            ("channel", "A channel's export against the manager's statements"),
                        ],
                        max_length=10,
                        verbose_name="compared as",
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "batch",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="upload", to="ledger.batch"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.document",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uploads", to="ledger.property"
                    ),
                ),
                (
                    "scan",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.document",
                    ),
                ),
            ],
            options={
                "verbose_name": "file",
                "verbose_name_plural": "files",
            },
        ),
        migrations.CreateModel(
            name="ReconciledMonth",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.DateField(verbose_name="month")),
                (
                    "comparison",
                    models.CharField(
                        choices=[
                            ("report", "The manager's report against the books"),
                            ("bank", "The bank against the declared payouts"),
                            ("channel", "A channel's export against the manager's statements"),
                        ],
                        max_length=10,
                        verbose_name="compared as",
                    ),
                ),
                ("open_differences", models.PositiveIntegerField(verbose_name="differences to settle")),
                ("books_count", models.PositiveIntegerField()),
                ("books_sum", ledger.models.base.MoneyField(decimal_places=2, max_digits=14)),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.property",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="rentalfin.upload",
                        verbose_name="file",
                    ),
                ),
            ],
            options={
                "verbose_name": "reconciliation",
                "verbose_name_plural": "reconciliations",
            },
        ),
        migrations.CreateModel(
            name="HistoricalReconciledMonth",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("month", models.DateField(verbose_name="month")),
                (
                    "comparison",
                    models.CharField(
                        choices=[
                            ("report", "The manager's report against the books"),
                            ("bank", "The bank against the declared payouts"),
                            ("channel", "A channel's export against the manager's statements"),
                        ],
                        max_length=10,
                        verbose_name="compared as",
                    ),
                ),
                ("open_differences", models.PositiveIntegerField(verbose_name="differences to settle")),
                ("books_count", models.PositiveIntegerField()),
                ("books_sum", ledger.models.base.MoneyField(decimal_places=2, max_digits=14)),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.batch",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.property",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="rentalfin.upload",
                        verbose_name="file",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical reconciliation",
                "verbose_name_plural": "historical reconciliations",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("sealed_token", ""), _negated=True),
                fields=("channel", "remote_id"),
                name="bot_serves_one_workspace",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="conversations_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("bot", "address"), name="one_conversation_per_contact"
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("bot", None), ("is_current", True)),
                fields=("workspace", "channel", "address"),
                name="one_conversation_per_address",
            ),
        ),
        migrations.AddIndex(
            model_name="historicalcontrols",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_2c52d2_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalcontrols",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="6d0ef23b75cc9d7b62ab0d85f6e0a81518010e68",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_08679",
                    table="rentalfin_historicalcontrols",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalcontrols",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="353bd220b605f9ce4ea499e9906ae3a61eef49d9",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_464d0",
                    table="rentalfin_historicalcontrols",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalissuedstatement",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_df53f8_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalissuedstatement",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="e742d4acbf1cc2b9dce8ff4e11f282a281e34a62",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_dbd0e",
                    table="rentalfin_historicalissuedstatement",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalissuedstatement",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="07753ae48dd3ed15e14e1fa90cb3698ce1747ebd",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_44440",
                    table="rentalfin_historicalissuedstatement",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalremembered",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_00eee7_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalremembered",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="0512b922f33f301ca386bd139deb24fa50b19920",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_6aede",
                    table="rentalfin_historicalremembered",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalremembered",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="7d1d832b15775ed254b4de011bf82b2e1ef9243d",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_5de94",
                    table="rentalfin_historicalremembered",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalstaytaxfacts",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_36eddb_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalstaytaxfacts",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="7d95d650fa3919182822a6c8e5e75cbb980a64ca",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_31c3b",
                    table="rentalfin_historicalstaytaxfacts",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalstaytaxfacts",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="fa587d45402a25f08f32f699121b1e321c4fc95c",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_85546",
                    table="rentalfin_historicalstaytaxfacts",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalsubscription",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_4885b5_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalsubscription",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="a60fea859a7ce7db0184dce807dfa080eafead71",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_96e4d",
                    table="rentalfin_historicalsubscription",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalsubscription",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="b8d06889d283af902a134379adfdf61eff8a3ac3",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_957c3",
                    table="rentalfin_historicalsubscription",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicaltaxmapping",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_bb989f_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaltaxmapping",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="c47316b4cbb10ddf60faa1cfd9478225e678250f",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_699ab",
                    table="rentalfin_historicaltaxmapping",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaltaxmapping",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="41c6cbefda2b1b906a2b425d0d931b9daa4d7fd5",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_0de98",
                    table="rentalfin_historicaltaxmapping",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicaltoken",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_d14f5b_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaltoken",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="0418dc80846fde24ed3718e6e439537c447c60fa",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_0ff1d",
                    table="rentalfin_historicaltoken",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaltoken",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="05a862487407d2693f00734c64b53c2072fa47e2",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_add44",
                    table="rentalfin_historicaltoken",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalupload",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_d21fd0_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalupload",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="b72cec016dd6392347ffcd65ca73c64c7f3f238b",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_e24ce",
                    table="rentalfin_historicalupload",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalupload",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="144e5936b5b3bc6d726961ac2fb110bfed6a2847",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_0cf8e",
                    table="rentalfin_historicalupload",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="issuedstatement",
            constraint=models.UniqueConstraint(
                fields=("property", "period", "version"), name="one_statement_per_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="issuedstatement",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)), fields=("property", "period"), name="one_standing_statement"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="issuedstatement",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="28e2433a7d9eeac7487e332bc1152136f82cefa3",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_1009c",
                    table="rentalfin_issuedstatement",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="issuedstatement",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="6c97ad9ab0eaf8ba85a5ca26fd1c3c510eb836c8",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_b54a3",
                    table="rentalfin_issuedstatement",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="issuedstatement",
            trigger=pgtrigger.compiler.Trigger(
                name="as_issued",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."id" IS DISTINCT FROM (NEW."id") OR OLD."property_id" IS DISTINCT FROM (NEW."property_id") OR OLD."period" IS DISTINCT FROM (NEW."period") OR OLD."last_day" IS DISTINCT FROM (NEW."last_day") OR OLD."version" IS DISTINCT FROM (NEW."version") OR OLD."document_id" IS DISTINCT FROM (NEW."document_id") OR OLD."partner_ids" IS DISTINCT FROM (NEW."partner_ids") OR OLD."issued_at" IS DISTINCT FROM (NEW."issued_at") OR OLD."user_id" IS DISTINCT FROM (NEW."user_id") OR OLD."in_passing" IS DISTINCT FROM (NEW."in_passing") OR OLD."checks_failed" IS DISTINCT FROM (NEW."checks_failed") OR OLD."reason" IS DISTINCT FROM (NEW."reason"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="b19bb7832d6bb2dad86163523ee321b56d334a11",
                    operation="UPDATE",
                    pgid="pgtrigger_as_issued_8b9b9",
                    table="rentalfin_issuedstatement",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicaldelivery",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_d29a9b_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaldelivery",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="c96d1aaea4b755d2d454531c797958e1fc82f1b2",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_56222",
                    table="rentalfin_historicaldelivery",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaldelivery",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="f9404bd264fa304c381cd30f64a1e001c28eb3da",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_44592",
                    table="rentalfin_historicaldelivery",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status__in", ["handled", "sent"]), _negated=True),
                fields=["status", "conversation"],
                name="open_messages",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                condition=models.Q(("remote_id", ""), _negated=True),
                fields=("remote_id", "conversation"),
                name="message_stored_once",
            ),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=django.contrib.postgres.indexes.GinIndex(fields=["words"], name="passage_by_word"),
        ),
        migrations.AddConstraint(
            model_name="remembered",
            constraint=models.UniqueConstraint(fields=("workspace", "kind", "key"), name="remembered_once"),
        ),
        migrations.AddConstraint(
            model_name="subscription",
            constraint=models.UniqueConstraint(fields=("workspace", "user"), name="one_subscription"),
        ),
        migrations.AddConstraint(
            model_name="alerted",
            constraint=models.UniqueConstraint(fields=("subscription", "key"), name="alerted_once"),
        ),
        migrations.AddConstraint(
            model_name="taxmapping",
            constraint=models.UniqueConstraint(fields=("category", "form"), name="one_tax_line_per_form"),
        ),
        migrations.AddConstraint(
            model_name="reconciledmonth",
            constraint=models.UniqueConstraint(fields=("property", "month", "comparison"), name="reconciled_once"),
        ),
        migrations.AddIndex(
            model_name="historicalreconciledmonth",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="rentalfin_h_history_662ff0_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreconciledmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="f8ff37c65f5dd76d9c8beea7df46c685ce0d0e81",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_3bb0c",
                    table="rentalfin_historicalreconciledmonth",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreconciledmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="ee626af0c67c336ff9cb759685091a46899d28c9",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_c1ea6",
                    table="rentalfin_historicalreconciledmonth",
                    when="BEFORE",
                ),
            ),
        ),
    ]
