import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import ledger.models.base
import ledger.models.search


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ledger", "0001_folded"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("manager", "Held by the manager"),
                            ("bank", "Bank"),
                            ("cash", "Cash"),
                            ("channel", "Held by a channel"),
                            ("transit", "On its way between accounts"),
                            ("taxes", "Taxes collected from guests"),
                            ("partner", "Owed to a partner"),
                            ("deposits", "Guests' security deposits"),
                            ("equity", "Owners' equity"),
                            ("income", "Income"),
                            ("expenses", "Expenses"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
            ],
            options={
                "verbose_name": "account",
                "verbose_name_plural": "accounts",
            },
        ),
        migrations.CreateModel(
            name="Category",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(db_index=False, verbose_name="slug")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rent", "Rent"),
                            ("deduction", "Reduces revenue"),
                            ("other_income", "Other income"),
                            ("expense", "Expense"),
                            ("deposit", "Security deposit"),
                            ("tax", "Tax to hand over"),
                            ("transfer", "Transfer"),
                            ("equity", "Owners' money"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
            ],
            options={
                "verbose_name": "category",
                "verbose_name_plural": "categories",
            },
        ),
        migrations.CreateModel(
            name="Credential",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sealed", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Property",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.CharField(max_length=200, verbose_name="slug")),
                ("name", models.TextField(verbose_name="name")),
                ("currency", models.CharField(max_length=3, verbose_name="currency")),
                ("locale", models.CharField(max_length=20, verbose_name="locale")),
                ("time_zone", models.CharField(max_length=64, verbose_name="time zone")),
                ("start_date", models.DateField(blank=True, null=True, verbose_name="start date")),
                (
                    "reserve",
                    ledger.models.base.MoneyField(decimal_places=2, default=0, max_digits=14, verbose_name="reserve"),
                ),
            ],
            options={
                "verbose_name": "property",
                "verbose_name_plural": "properties",
            },
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(unique=True, verbose_name="slug")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("is_demo", models.BooleanField(default=False, verbose_name="holds simulated data")),
                (
                    "entries_need_approval",
                    models.BooleanField(default=False, verbose_name="agents' entries wait for an accountant"),
                ),
                ("requires_two_step", models.BooleanField(default=False, verbose_name="logins need a second step")),
            ],
            options={
                "verbose_name": "workspace",
                "verbose_name_plural": "workspaces",
            },
        ),
        migrations.CreateModel(
            name="AccountTotal",
            fields=[
                ("category_id", models.BigIntegerField()),
                ("amount", models.DecimalField(decimal_places=2, max_digits=20)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "account", "category_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "account",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.account",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("act", models.UUIDField(null=True)),
                ("undoable", models.BooleanField(default=False)),
                ("undoes", models.UUIDField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("sync", "Sync"), ("import", "Import"), ("edit", "Edit")],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("agent", models.TextField(blank=True, verbose_name="agent")),
                ("reason", models.TextField(verbose_name="reason")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("ok", "Done"),
                            ("partial", "Done, with records held back"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                        ],
                        default="running",
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="started")),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                ("as_of", models.DateField(null=True, verbose_name="as of")),
                ("known_through", models.DateField(null=True)),
                ("fingerprint", models.TextField(blank=True)),
                ("bookmark", models.TextField(blank=True)),
                ("progress", models.TextField(blank=True)),
                ("key_refused", models.BooleanField(default=False)),
                ("counts", models.JSONField(default=dict, verbose_name="counts")),
                ("error", models.TextField(blank=True, verbose_name="error")),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="batches",
                        to="ledger.property",
                    ),
                ),
            ],
            options={
                "verbose_name": "run",
                "verbose_name_plural": "runs",
            },
        ),
        migrations.CreateModel(
            name="HistoricalWorkspace",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("slug", models.SlugField(db_index=False, verbose_name="slug")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("is_demo", models.BooleanField(default=False, verbose_name="holds simulated data")),
                (
                    "entries_need_approval",
                    models.BooleanField(default=False, verbose_name="agents' entries wait for an accountant"),
                ),
                ("requires_two_step", models.BooleanField(default=False, verbose_name="logins need a second step")),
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
            ],
            options={
                "verbose_name": "historical workspace",
                "verbose_name_plural": "historical workspaces",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="MonthTotal",
            fields=[
                ("category_id", models.BigIntegerField()),
                ("amount", models.DecimalField(decimal_places=2, max_digits=20)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "account", "month", "category_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("month", models.DateField()),
                (
                    "account",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.account",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Partner",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("language", models.CharField(blank=True, max_length=10, verbose_name="language")),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="partnerships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="partners", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "verbose_name": "partner",
                "verbose_name_plural": "partners",
            },
        ),
        migrations.AddField(
            model_name="account",
            name="partner",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="accounts",
                to="ledger.partner",
            ),
        ),
        migrations.CreateModel(
            name="Ownership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "partner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="ownerships", to="ledger.partner"
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="ownerships", to="ledger.property"
                    ),
                ),
            ],
            options={
                "verbose_name": "ownership",
                "verbose_name_plural": "ownerships",
            },
        ),
        migrations.CreateModel(
            name="HistoricalSource",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("connection", "Connection"),
                            ("calendar", "Calendar"),
                            ("file", "File"),
                            ("person", "Person"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("platform", models.CharField(blank=True, max_length=20, verbose_name="platform")),
                ("address", models.TextField(blank=True, verbose_name="address")),
                ("remote_id", models.CharField(blank=True, max_length=200, verbose_name="id on the platform")),
                (
                    "address_is_guarded",
                    models.BooleanField(default=False, verbose_name="address was typed in the admin"),
                ),
                ("history_start", models.DateField(blank=True, null=True, verbose_name="history starts on")),
                ("starts_on", models.DateField(blank=True, null=True, verbose_name="manages from")),
                ("ends_on", models.DateField(blank=True, null=True, verbose_name="manages until")),
                ("is_stopped", models.BooleanField(default=False, verbose_name="no longer read")),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField()),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "account",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.account",
                        verbose_name="account",
                    ),
                ),
                (
                    "credential",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.credential",
                        verbose_name="key",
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
                        verbose_name="property",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical source",
                "verbose_name_plural": "historical sources",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalShare",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("starts_on", models.DateField(verbose_name="from")),
                ("percent", models.DecimalField(decimal_places=4, max_digits=7, verbose_name="share")),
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
            ],
            options={
                "verbose_name": "historical share",
                "verbose_name_plural": "historical shares",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalOwnership",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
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
            ],
            options={
                "verbose_name": "historical ownership",
                "verbose_name_plural": "historical ownerships",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalClosedMonth",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("month", models.DateField(verbose_name="month")),
                ("divided", models.BooleanField(db_default=False, verbose_name="divided among partners")),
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
            ],
            options={
                "verbose_name": "historical closed month",
                "verbose_name_plural": "historical closed months",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalBudget",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("month", models.DateField(verbose_name="month")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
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
            ],
            options={
                "verbose_name": "historical budget",
                "verbose_name_plural": "historical budgets",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalAccount",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("manager", "Held by the manager"),
                            ("bank", "Bank"),
                            ("cash", "Cash"),
                            ("channel", "Held by a channel"),
                            ("transit", "On its way between accounts"),
                            ("taxes", "Taxes collected from guests"),
                            ("partner", "Owed to a partner"),
                            ("deposits", "Guests' security deposits"),
                            ("equity", "Owners' equity"),
                            ("income", "Income"),
                            ("expenses", "Expenses"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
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
            ],
            options={
                "verbose_name": "historical account",
                "verbose_name_plural": "historical accounts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.property",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClosedMonth",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.DateField(verbose_name="month")),
                ("divided", models.BooleanField(db_default=False, verbose_name="divided among partners")),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="closed_months",
                        to="ledger.property",
                    ),
                ),
            ],
            options={
                "verbose_name": "closed month",
                "verbose_name_plural": "closed months",
            },
        ),
        migrations.CreateModel(
            name="Budget",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.DateField(verbose_name="month")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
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
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="budgets",
                        to="ledger.property",
                    ),
                ),
            ],
            options={
                "verbose_name": "budget",
                "verbose_name_plural": "budgets",
            },
        ),
        migrations.AddField(
            model_name="account",
            name="property",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="accounts", to="ledger.property"
            ),
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="The lowest that matches decides. Rules that tie and disagree send the line to review.",
                        verbose_name="position",
                    ),
                ),
                (
                    "direction",
                    models.CharField(
                        choices=[("credit", "Credit"), ("debit", "Debit")], max_length=10, verbose_name="applies to"
                    ),
                ),
                (
                    "phrases",
                    models.TextField(
                        help_text="Separated by commas; accents and case do not matter. “repar*” is any word that starts so, “a/b” is either, “a + b” needs both, and “=a” allows nothing else.",
                        verbose_name="phrases",
                    ),
                ),
                (
                    "confidence",
                    models.CharField(
                        choices=[("high", "High"), ("medium", "Medium"), ("low", "Low")],
                        max_length=10,
                        verbose_name="confidence",
                    ),
                ),
                ("learned", models.BooleanField(default=False, verbose_name="learned from a person's decision")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "category",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rules",
                        to="ledger.category",
                        verbose_name="category",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rules", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "verbose_name": "rule",
                "verbose_name_plural": "rules",
            },
        ),
        migrations.CreateModel(
            name="Share",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_on", models.DateField(verbose_name="from")),
                ("percent", models.DecimalField(decimal_places=4, max_digits=7, verbose_name="share")),
                (
                    "partner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shares",
                        to="ledger.partner",
                        verbose_name="partner",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shares",
                        to="ledger.property",
                    ),
                ),
            ],
            options={
                "verbose_name": "share",
                "verbose_name_plural": "shares",
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("connection", "Connection"),
                            ("calendar", "Calendar"),
                            ("file", "File"),
                            ("person", "Person"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("platform", models.CharField(blank=True, max_length=20, verbose_name="platform")),
                ("address", models.TextField(blank=True, verbose_name="address")),
                ("remote_id", models.CharField(blank=True, max_length=200, verbose_name="id on the platform")),
                (
                    "address_is_guarded",
                    models.BooleanField(default=False, verbose_name="address was typed in the admin"),
                ),
                ("history_start", models.DateField(blank=True, null=True, verbose_name="history starts on")),
                ("starts_on", models.DateField(blank=True, null=True, verbose_name="manages from")),
                ("ends_on", models.DateField(blank=True, null=True, verbose_name="manages until")),
                ("is_stopped", models.BooleanField(default=False, verbose_name="no longer read")),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sources",
                        to="ledger.account",
                        verbose_name="account",
                    ),
                ),
                (
                    "credential",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sources",
                        to="ledger.credential",
                        verbose_name="key",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sources",
                        to="ledger.property",
                        verbose_name="property",
                    ),
                ),
            ],
            options={
                "verbose_name": "source",
                "verbose_name_plural": "sources",
            },
        ),
        migrations.AddField(
            model_name="batch",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="batches",
                to="ledger.source",
            ),
        ),
        migrations.CreateModel(
            name="Transaction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("posted", "Posted"), ("void", "Void"), ("before_start", "Before the start date")],
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("date", models.DateField(verbose_name="date")),
                (
                    "amount",
                    ledger.models.base.MoneyField(
                        decimal_places=2,
                        help_text="Credits are positive and debits negative.",
                        max_digits=14,
                        verbose_name="amount",
                    ),
                ),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "searched",
                    models.GeneratedField(
                        db_persist=True,
                        expression=ledger.models.search.Folded("description"),
                        output_field=models.TextField(),
                    ),
                ),
                (
                    "confidence",
                    models.CharField(
                        choices=[("high", "High"), ("medium", "Medium"), ("low", "Low")],
                        max_length=10,
                        verbose_name="confidence",
                    ),
                ),
                (
                    "deposit_released",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="security deposit released"
                    ),
                ),
                ("by_category", models.JSONField(null=True, verbose_name="split by category")),
                ("by_payer", models.JSONField(null=True, verbose_name="split by who paid")),
                ("by_partner", models.JSONField(null=True, verbose_name="split by partner")),
                ("adjusts_day", models.DateField(null=True, verbose_name="adjusts the day")),
                ("statement_month", models.DateField(null=True, verbose_name="statement")),
                ("source_date", models.DateField(verbose_name="date at the source")),
                (
                    "source_amount",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount at the source"),
                ),
                ("source_description", models.TextField(blank=True, verbose_name="description at the source")),
                ("source_line_id", models.TextField(blank=True, verbose_name="id at the source")),
                ("source_stay", models.TextField(blank=True, verbose_name="id of its stay at the source")),
                ("source_role", models.TextField(blank=True, verbose_name="role at the source")),
                ("place", models.TextField(blank=True, verbose_name="row in the file")),
                ("first_seen", models.DateField(verbose_name="first seen on")),
                ("added_late", models.BooleanField(default=False, verbose_name="added to a finished statement")),
                ("edited", models.BooleanField(default=False, verbose_name="corrected by a person")),
                ("by_agent", models.BooleanField(default=False, verbose_name="entered by an agent, with no approval")),
                ("categorized_by_person", models.BooleanField(default=False, verbose_name="categorized by a person")),
                (
                    "adjusts",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="adjustments",
                        to="ledger.transaction",
                        verbose_name="adjusts",
                    ),
                ),
                (
                    "batch",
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
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transactions",
                        to="ledger.category",
                        verbose_name="category",
                    ),
                ),
                (
                    "other_side",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.transaction",
                        verbose_name="other side of the transfer",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transactions",
                        to="ledger.property",
                        verbose_name="property",
                    ),
                ),
                (
                    "rule",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transactions",
                        to="ledger.rule",
                        verbose_name="rule",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transactions",
                        to="ledger.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "transaction",
                "verbose_name_plural": "transactions",
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(verbose_name="name")),
                ("media_type", models.CharField(max_length=40)),
                (
                    "amount",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, null=True, verbose_name="amount"),
                ),
                ("discarded", models.BooleanField(default=False, verbose_name="discarded")),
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="receipts", to="ledger.property"
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to="ledger.transaction",
                        verbose_name="transaction",
                    ),
                ),
            ],
            options={
                "verbose_name": "receipt",
                "verbose_name_plural": "receipts",
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="ledger.account",
                        verbose_name="account",
                    ),
                ),
                (
                    "batch",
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
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.category",
                        verbose_name="category",
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="postings", to="ledger.transaction"
                    ),
                ),
            ],
            options={
                "verbose_name": "posting",
                "verbose_name_plural": "postings",
            },
        ),
        migrations.CreateModel(
            name="HistoricalTransaction",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("posted", "Posted"), ("void", "Void"), ("before_start", "Before the start date")],
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("date", models.DateField(verbose_name="date")),
                (
                    "amount",
                    ledger.models.base.MoneyField(
                        decimal_places=2,
                        help_text="Credits are positive and debits negative.",
                        max_digits=14,
                        verbose_name="amount",
                    ),
                ),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "confidence",
                    models.CharField(
                        choices=[("high", "High"), ("medium", "Medium"), ("low", "Low")],
                        max_length=10,
                        verbose_name="confidence",
                    ),
                ),
                (
                    "deposit_released",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="security deposit released"
                    ),
                ),
                ("by_category", models.JSONField(null=True, verbose_name="split by category")),
                ("by_payer", models.JSONField(null=True, verbose_name="split by who paid")),
                ("by_partner", models.JSONField(null=True, verbose_name="split by partner")),
                ("adjusts_day", models.DateField(null=True, verbose_name="adjusts the day")),
                ("statement_month", models.DateField(null=True, verbose_name="statement")),
                ("source_date", models.DateField(verbose_name="date at the source")),
                (
                    "source_amount",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount at the source"),
                ),
                ("source_description", models.TextField(blank=True, verbose_name="description at the source")),
                ("source_line_id", models.TextField(blank=True, verbose_name="id at the source")),
                ("source_stay", models.TextField(blank=True, verbose_name="id of its stay at the source")),
                ("source_role", models.TextField(blank=True, verbose_name="role at the source")),
                ("place", models.TextField(blank=True, verbose_name="row in the file")),
                ("first_seen", models.DateField(verbose_name="first seen on")),
                ("added_late", models.BooleanField(default=False, verbose_name="added to a finished statement")),
                ("edited", models.BooleanField(default=False, verbose_name="corrected by a person")),
                ("by_agent", models.BooleanField(default=False, verbose_name="entered by an agent, with no approval")),
                ("categorized_by_person", models.BooleanField(default=False, verbose_name="categorized by a person")),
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
                    "property",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.property",
                        verbose_name="property",
                    ),
                ),
                (
                    "rule",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.rule",
                        verbose_name="rule",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.source",
                        verbose_name="source",
                    ),
                ),
                (
                    "adjusts",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.transaction",
                        verbose_name="adjusts",
                    ),
                ),
                (
                    "other_side",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.transaction",
                        verbose_name="other side of the transfer",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical transaction",
                "verbose_name_plural": "historical transactions",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalReceipt",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("name", models.TextField(verbose_name="name")),
                ("media_type", models.CharField(max_length=40)),
                (
                    "amount",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, null=True, verbose_name="amount"),
                ),
                ("discarded", models.BooleanField(default=False, verbose_name="discarded")),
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
                    "transaction",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.transaction",
                        verbose_name="transaction",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical receipt",
                "verbose_name_plural": "historical receipts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalEcho",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("statement_month", models.DateField(null=True, verbose_name="statement")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                ("description", models.TextField(blank=True, verbose_name="description")),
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
                    "source",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.source",
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.transaction",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical other version of the line",
                "verbose_name_plural": "historical other versions of the line",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Echo",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("statement_month", models.DateField(null=True, verbose_name="statement")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.source"
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="echoes", to="ledger.transaction"
                    ),
                ),
            ],
            options={
                "verbose_name": "other version of the line",
                "verbose_name_plural": "other versions of the line",
            },
        ),
        migrations.AddField(
            model_name="property",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="properties", to="ledger.workspace"
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("may_reopen", models.BooleanField(default=False, verbose_name="may reopen closed months")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="memberships", to="ledger.workspace"
                    ),
                ),
            ],
            options={
                "verbose_name": "membership",
                "verbose_name_plural": "memberships",
            },
        ),
        migrations.CreateModel(
            name="HistoricalRule",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="The lowest that matches decides. Rules that tie and disagree send the line to review.",
                        verbose_name="position",
                    ),
                ),
                (
                    "direction",
                    models.CharField(
                        choices=[("credit", "Credit"), ("debit", "Debit")], max_length=10, verbose_name="applies to"
                    ),
                ),
                (
                    "phrases",
                    models.TextField(
                        help_text="Separated by commas; accents and case do not matter. “repar*” is any word that starts so, “a/b” is either, “a + b” needs both, and “=a” allows nothing else.",
                        verbose_name="phrases",
                    ),
                ),
                (
                    "confidence",
                    models.CharField(
                        choices=[("high", "High"), ("medium", "Medium"), ("low", "Low")],
                        max_length=10,
                        verbose_name="confidence",
                    ),
                ),
                ("learned", models.BooleanField(default=False, verbose_name="learned from a person's decision")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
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
                "verbose_name": "historical rule",
                "verbose_name_plural": "historical rules",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalProperty",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("slug", models.CharField(max_length=200, verbose_name="slug")),
                ("name", models.TextField(verbose_name="name")),
                ("currency", models.CharField(max_length=3, verbose_name="currency")),
                ("locale", models.CharField(max_length=20, verbose_name="locale")),
                ("time_zone", models.CharField(max_length=64, verbose_name="time zone")),
                ("start_date", models.DateField(blank=True, null=True, verbose_name="start date")),
                (
                    "reserve",
                    ledger.models.base.MoneyField(decimal_places=2, default=0, max_digits=14, verbose_name="reserve"),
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
                "verbose_name": "historical property",
                "verbose_name_plural": "historical properties",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalPartner",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("language", models.CharField(blank=True, max_length=10, verbose_name="language")),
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
                "verbose_name": "historical partner",
                "verbose_name_plural": "historical partners",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalMembership",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("may_reopen", models.BooleanField(default=False, verbose_name="may reopen closed months")),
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
                "verbose_name": "historical membership",
                "verbose_name_plural": "historical memberships",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalCategory",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("slug", models.SlugField(db_index=False, verbose_name="slug")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rent", "Rent"),
                            ("deduction", "Reduces revenue"),
                            ("other_income", "Other income"),
                            ("expense", "Expense"),
                            ("deposit", "Security deposit"),
                            ("tax", "Tax to hand over"),
                            ("transfer", "Transfer"),
                            ("equity", "Owners' money"),
                        ],
                        max_length=20,
                        verbose_name="kind",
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
                "verbose_name": "historical category",
                "verbose_name_plural": "historical categories",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.AddField(
            model_name="credential",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="categories", to="ledger.workspace"
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="workspace",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.workspace"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="accounttotal",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="64361131547dbd13b4bf3cf43dcb81c45334c2b1",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_e98ed",
                    table="ledger_accounttotal",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="accounttotal",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="21c8dc95ac4fd8d5b726fcc2ba74d8dc66282d1f",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_8403b",
                    table="ledger_accounttotal",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="accounttotal",
            trigger=pgtrigger.compiler.Trigger(
                name="only_by_trigger",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                IF pg_trigger_depth() < 2 THEN\n                    RAISE EXCEPTION 'Only a trigger writes to %', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';\n                END IF;\n                RETURN NULL;\n            ",
                    hash="35a6175233f64bb4daaa33c8d365d5c8dd766b62",
                    level="STATEMENT",
                    operation="INSERT OR UPDATE",
                    pgid="pgtrigger_only_by_trigger_44f4a",
                    table="ledger_accounttotal",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalworkspace",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_b2b8ae_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalworkspace",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="1c98c21acee18f901a1ce23c1dd28959189b49fe",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_68e6a",
                    table="ledger_historicalworkspace",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalworkspace",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="d8011ad248444b76f5c8d6dac6a7468478adce30",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_0883a",
                    table="ledger_historicalworkspace",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="monthtotal",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="1d00f0060d8dbeb2417e380efc3a44e355cc0979",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_a7497",
                    table="ledger_monthtotal",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="monthtotal",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="c2f9ba0f59a9abeeded2c904351b7976af603044",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_22100",
                    table="ledger_monthtotal",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="monthtotal",
            trigger=pgtrigger.compiler.Trigger(
                name="only_by_trigger",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                IF pg_trigger_depth() < 2 THEN\n                    RAISE EXCEPTION 'Only a trigger writes to %', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';\n                END IF;\n                RETURN NULL;\n            ",
                    hash="393ca44b90ae0a2e5c1c1cd863a3c465921a8dad",
                    level="STATEMENT",
                    operation="INSERT OR UPDATE",
                    pgid="pgtrigger_only_by_trigger_1e3c1",
                    table="ledger_monthtotal",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="ownership",
            constraint=models.UniqueConstraint(fields=("property", "partner"), name="one_ownership"),
        ),
        migrations.AddIndex(
            model_name="historicalsource",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_1b8e26_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalsource",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="577c3739ab37821ea98e53ad2bed4c192a5e2e91",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_2dd9f",
                    table="ledger_historicalsource",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalsource",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="a844daf4b587cfdd491b768acd497dbe8100274a",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_a721e",
                    table="ledger_historicalsource",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalshare",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_5d8c56_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalshare",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="6015cc1d367914f034cf68523c5523cd705bd4fa",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_e99bc",
                    table="ledger_historicalshare",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalshare",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="3afd2cd9b94eb166c937e45c6578287bee7c577e",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_5b029",
                    table="ledger_historicalshare",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalownership",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_6d106e_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalownership",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="e80e9f815fc21258913cb751342aee1f3534c73d",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_cc765",
                    table="ledger_historicalownership",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalownership",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="31f20603aac5e001417cf3d0fd0b6ee7db7e33aa",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_a408c",
                    table="ledger_historicalownership",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalclosedmonth",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_f170ef_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalclosedmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="acd060dc94b97d7eeacb2cd38a502ab35c5f8545",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_958c8",
                    table="ledger_historicalclosedmonth",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalclosedmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="4bc3d286cb6219c315c1d4f59756bcf255b1587c",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_af65e",
                    table="ledger_historicalclosedmonth",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalbudget",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_d3c38b_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalbudget",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="00d35fdc3b6b02b25691c6af4314716c61f4c31d",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_81cc8",
                    table="ledger_historicalbudget",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalbudget",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="50537a60cd67ceac23bc205a9443fe676ca66934",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_46778",
                    table="ledger_historicalbudget",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalaccount",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_15b8fa_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalaccount",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="0cdbe37e366c20e7638ff03f6e2452f5fa4a80e3",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_d594e",
                    table="ledger_historicalaccount",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalaccount",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="196e1c01c6e2a418036c85a66deb24443369fa66",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_c800a",
                    table="ledger_historicalaccount",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("property", "digest"), name="document_stored_once"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="document",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="d9cb91415201f129ee518d00ae940aeacf25d295",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_52e77",
                    table="ledger_document",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="document",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="1799df648650ce63e64dbfd6464420614c4b5f3d",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_2ace4",
                    table="ledger_document",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="closedmonth",
            constraint=models.UniqueConstraint(fields=("property", "month"), name="month_closed_once"),
        ),
        migrations.AddConstraint(
            model_name="closedmonth",
            constraint=models.CheckConstraint(condition=models.Q(("month__day", 1)), name="month_is_its_first_day"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="closedmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="no_update",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="09c3d784f042cabe4986e63ba8acba104c7986e2",
                    operation="UPDATE",
                    pgid="pgtrigger_no_update_abbec",
                    table="ledger_closedmonth",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="closedmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="afa0b348d24ba51841212f309b282136b9140de8",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_32fa5",
                    table="ledger_closedmonth",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="closedmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="wait_for_writers",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="PERFORM pg_advisory_xact_lock(7301, NEW.property_id::int); RETURN NEW;",
                    hash="92d49c896fbae76ec3b070727d174c2eafa8fe6b",
                    operation="INSERT",
                    pgid="pgtrigger_wait_for_writers_e5566",
                    table="ledger_closedmonth",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="closedmonth",
            trigger=pgtrigger.compiler.Trigger(
                name="reopened_on_record",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    constraint="CONSTRAINT",
                    func="\n                IF NOT EXISTS (SELECT FROM ledger_historicalclosedmonth WHERE id = OLD.id AND history_type = '-') THEN\n                    RAISE EXCEPTION 'The month % is closed, and reopening it must be recorded',\n                        to_char(OLD.month, 'YYYY-MM') USING ERRCODE = 'restrict_violation';\n                END IF;\n                RETURN NULL;\n            ",
                    hash="a8946ff52f03c35653447427da803db022a216c3",
                    operation="DELETE",
                    pgid="pgtrigger_reopened_on_record_2c8c8",
                    table="ledger_closedmonth",
                    timing="DEFERRABLE INITIALLY DEFERRED",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="budget",
            constraint=models.UniqueConstraint(fields=("property", "category", "month"), name="one_budget"),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(fields=("property", "name"), name="one_account_per_name"),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["deposits", "equity", "expenses", "income", "taxes", "transit"])),
                fields=("property", "kind"),
                name="one_account_for_categories",
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "partner"), ("partner__isnull", False)),
                    models.Q(models.Q(("kind", "partner"), _negated=True), ("partner__isnull", True)),
                    _connector="OR",
                ),
                name="partner_account_has_partner",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="account",
            trigger=pgtrigger.compiler.Trigger(
                name="same_meaning",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."property_id" IS DISTINCT FROM (NEW."property_id") OR OLD."kind" IS DISTINCT FROM (NEW."kind") OR OLD."partner_id" IS DISTINCT FROM (NEW."partner_id"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="df5788ab7baf4b677571ee7a829aa4e3a0e4c8ee",
                    operation="UPDATE",
                    pgid="pgtrigger_same_meaning_cfc55",
                    table="ledger_account",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="share",
            constraint=models.UniqueConstraint(fields=("property", "starts_on", "partner"), name="one_share_per_day"),
        ),
        migrations.AddConstraint(
            model_name="share",
            constraint=models.CheckConstraint(condition=models.Q(("percent__gt", 0)), name="share_is_above_zero"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="share",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="f3b3a02ba3ae8b8ce5ebe3196e61909d39fd0e74",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_462bf",
                    table="ledger_share",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="share",
            trigger=pgtrigger.compiler.Trigger(
                name="whole",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    constraint="CONSTRAINT",
                    declare="DECLARE fault RECORD;",
                    func="\n            FOR fault IN SELECT OLD.property_id, OLD.starts_on WHERE TG_OP <> 'INSERT'\n                UNION SELECT NEW.property_id, NEW.starts_on WHERE TG_OP <> 'DELETE'\n            LOOP \n        IF (SELECT sum(percent) FROM ledger_share\n            WHERE property_id = fault.property_id AND starts_on = fault.starts_on) <> 100 THEN\n            RAISE EXCEPTION 'The shares from % must total 100', fault.starts_on USING ERRCODE = 'check_violation';\n        END IF;\n     END LOOP;\n            RETURN NULL;\n        ",
                    hash="cf88d402f46cb0f3281aa17472472cb3a754116a",
                    operation="INSERT OR UPDATE OR DELETE",
                    pgid="pgtrigger_whole_7c304",
                    table="ledger_share",
                    timing="DEFERRABLE INITIALLY DEFERRED",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="share",
            trigger=pgtrigger.compiler.Trigger(
                name="open_month",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n            FOR fault IN SELECT OLD.property_id, OLD.starts_on WHERE TG_OP <> 'INSERT'\n                UNION SELECT NEW.property_id, NEW.starts_on WHERE TG_OP <> 'DELETE'\n            LOOP \n        PERFORM pg_advisory_xact_lock_shared(7301, fault.property_id::int);\n        IF EXISTS (SELECT FROM ledger_closedmonth\n            WHERE property_id = fault.property_id AND divided AND fault.starts_on < month + interval '1 month') THEN\n            RAISE EXCEPTION 'Shares from % would alter a month that is closed', fault.starts_on\n                USING ERRCODE = 'check_violation';\n        END IF;\n     END LOOP;\n            RETURN NULL;\n        ",
                    hash="09c7bfe749bca0b76adc641e03f10f9125c1c8aa",
                    operation="INSERT OR UPDATE OR DELETE",
                    pgid="pgtrigger_open_month_ffa7c",
                    table="ledger_share",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "connection")), fields=("account",), name="one_connection_per_account"
            ),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(fields=["property", "date"], name="transaction_by_date"),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(fields=["date"], name="transaction_of_any_property"),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(
                condition=models.Q(("categorized_by_person", True)), fields=["property"], name="filed_by_a_person"
            ),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(
                condition=models.Q(("adjusts_day__isnull", False)), fields=["property"], name="adjustments"
            ),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(
                condition=models.Q(("adjusts__isnull", False)), fields=["adjusts"], name="adjustments_by_origin"
            ),
        ),
        migrations.AddConstraint(
            model_name="transaction",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount", 0), _negated=True), name="transaction_moves_money"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="38396eb3879a7a261926e482c011bf1f35253489",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_29c6c",
                    table="ledger_transaction",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="39881482235498ba81a9f60a33c0dbe08574b8b0",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_133fa",
                    table="ledger_transaction",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="same_property",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."property_id" IS DISTINCT FROM (NEW."property_id"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="c8c077e38c7a3bafae4ed71118444e37bd949656",
                    operation="UPDATE",
                    pgid="pgtrigger_same_property_e424b",
                    table="ledger_transaction",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="open_month_insert",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n        PERFORM pg_advisory_xact_lock_shared(7301, property_id::int)\n        FROM (SELECT DISTINCT property_id FROM (\n        SELECT property_id, date FROM new_rows WHERE status = 'posted'\n            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)\n    ) days) written;\n        SELECT days.date AS month INTO fault\n        FROM (SELECT property_id, min(date) AS date FROM (\n        SELECT property_id, date FROM new_rows WHERE status = 'posted'\n            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)\n    ) days GROUP BY 1) days\n        JOIN ledger_closedmonth closed ON closed.property_id = days.property_id\n            AND days.date < closed.month + interval '1 month'\n        LIMIT 1;\n        IF FOUND THEN\n            RAISE EXCEPTION 'The month % is closed', to_char(fault.month, 'YYYY-MM')\n                USING ERRCODE = 'check_violation';\n        END IF;\n     RETURN NULL;",
                    hash="8ccc71086bac3ec1a2bbc11365b00378b1369bf1",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_open_month_insert_d3c30",
                    referencing="REFERENCING NEW TABLE AS new_rows ",
                    table="ledger_transaction",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="open_month_update",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n        PERFORM pg_advisory_xact_lock_shared(7301, property_id::int)\n        FROM (SELECT DISTINCT property_id FROM (\n        SELECT property_id, date FROM new_rows WHERE status = 'posted'\n            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)\n     UNION ALL \n        SELECT property_id, date FROM old_rows WHERE status = 'posted'\n            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)\n    ) days) written;\n        SELECT days.date AS month INTO fault\n        FROM (SELECT property_id, min(date) AS date FROM (\n        SELECT property_id, date FROM new_rows WHERE status = 'posted'\n            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)\n     UNION ALL \n        SELECT property_id, date FROM old_rows WHERE status = 'posted'\n            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)\n    ) days GROUP BY 1) days\n        JOIN ledger_closedmonth closed ON closed.property_id = days.property_id\n            AND days.date < closed.month + interval '1 month'\n        LIMIT 1;\n        IF FOUND THEN\n            RAISE EXCEPTION 'The month % is closed', to_char(fault.month, 'YYYY-MM')\n                USING ERRCODE = 'check_violation';\n        END IF;\n     RETURN NULL;",
                    hash="c02d848ccc36b728969778297dd91830d4df7d3d",
                    level="STATEMENT",
                    operation="UPDATE",
                    pgid="pgtrigger_open_month_update_9a2af",
                    referencing="REFERENCING OLD TABLE AS old_rows  NEW TABLE AS new_rows ",
                    table="ledger_transaction",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="receipt",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="4027b56d2e5aee79b342e2773cb43b9111cc425a",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_fc91e",
                    table="ledger_receipt",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="receipt",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="15d56abd738bc8c64d8a37ff491b239fb1e3b046",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_89557",
                    table="ledger_receipt",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(fields=["account", "date"], name="posting_by_account"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="7d1a24a9a18f1a8076a73802f2cf2915b5c5694a",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_af1d5",
                    table="ledger_posting",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="255fe6d8191ee7eabac7a69fb3bae97e13c623fe",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_96585",
                    table="ledger_posting",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="totals",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n        WITH months (account_id, month, category_id, amount) AS (\n            SELECT account_id, date_trunc('month', date::timestamp)::date, coalesce(category_id, 0), sum(amount)\n            FROM new_rows GROUP BY 1, 2, 3 ORDER BY 1, 2, 3\n        ), by_month AS (\n            INSERT INTO ledger_monthtotal AS total (account_id, month, category_id, amount) TABLE months\n            ON CONFLICT (account_id, month, category_id) DO UPDATE SET amount = total.amount + excluded.amount\n        )\n        INSERT INTO ledger_accounttotal AS total (account_id, category_id, amount)\n        SELECT account_id, category_id, sum(amount) FROM months GROUP BY 1, 2 ORDER BY 1, 2\n        ON CONFLICT (account_id, category_id) DO UPDATE SET amount = total.amount + excluded.amount;\n     RETURN NULL;",
                    hash="8d6c761e25fa969a6ca423fc0f81f029e361665d",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_totals_81128",
                    referencing="REFERENCING NEW TABLE AS new_rows ",
                    table="ledger_posting",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="balanced",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n        SELECT * INTO fault FROM (\n            SELECT transaction_id, sum(amount) AS total,\n                min(account.property_id) AS lowest, max(account.property_id) AS highest\n            FROM new_rows LEFT JOIN ledger_account account ON account.id = new_rows.account_id\n            GROUP BY transaction_id, date\n        ) posted\n        WHERE total <> 0 OR lowest <> highest\n            OR lowest IS DISTINCT FROM (SELECT property_id FROM ledger_transaction WHERE id = transaction_id)\n        LIMIT 1;\n        IF FOUND THEN\n            RAISE EXCEPTION 'The postings of transaction % must sum to zero, within its property',\n                fault.transaction_id USING ERRCODE = 'check_violation';\n        END IF;\n     RETURN NULL;",
                    hash="4ab4142dc8dd1f27b3098ec48cd2276bba541059",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_balanced_945d5",
                    referencing="REFERENCING NEW TABLE AS new_rows ",
                    table="ledger_posting",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="posting",
            trigger=pgtrigger.compiler.Trigger(
                name="open_month",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n        PERFORM pg_advisory_xact_lock_shared(7301, property_id::int)\n        FROM (SELECT DISTINCT property_id FROM (\n        SELECT account.property_id, new_rows.date\n        FROM new_rows JOIN ledger_account account ON account.id = new_rows.account_id\n    ) days) written;\n        SELECT days.date AS month INTO fault\n        FROM (SELECT property_id, min(date) AS date FROM (\n        SELECT account.property_id, new_rows.date\n        FROM new_rows JOIN ledger_account account ON account.id = new_rows.account_id\n    ) days GROUP BY 1) days\n        JOIN ledger_closedmonth closed ON closed.property_id = days.property_id\n            AND days.date < closed.month + interval '1 month'\n        LIMIT 1;\n        IF FOUND THEN\n            RAISE EXCEPTION 'The month % is closed', to_char(fault.month, 'YYYY-MM')\n                USING ERRCODE = 'check_violation';\n        END IF;\n     RETURN NULL;",
                    hash="ea931c019415b735a777a0ce879859b31bdc8750",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_open_month_cacd0",
                    referencing="REFERENCING NEW TABLE AS new_rows ",
                    table="ledger_posting",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicaltransaction",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_1c3e47_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaltransaction",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="5e23e00e12c6df23826729be8aafd73e8b909b44",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_26771",
                    table="ledger_historicaltransaction",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaltransaction",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="658c3aff02ff466967860a3d2d0b27500f128da0",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_cb58b",
                    table="ledger_historicaltransaction",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalreceipt",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_f64c87_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreceipt",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="f68a73cec9b739bc5aa70aa5558977fbb5ea68c3",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_ed5dd",
                    table="ledger_historicalreceipt",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreceipt",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="c2a1cca9ba51e12355bf44a0843d99feab766915",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_6f508",
                    table="ledger_historicalreceipt",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalecho",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_e6e30a_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalecho",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="5047747cd746aadf44c6eb9cf5b7deb1db4e3efb",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_15568",
                    table="ledger_historicalecho",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalecho",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="550fcdcfe303ffb517429997e7eb5eb34bc860ea",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_e551f",
                    table="ledger_historicalecho",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="property",
            constraint=models.UniqueConstraint(fields=("workspace", "slug"), name="one_property_per_slug"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="property",
            trigger=pgtrigger.compiler.Trigger(
                name="same_books",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."workspace_id" IS DISTINCT FROM (NEW."workspace_id") OR OLD."currency" IS DISTINCT FROM (NEW."currency"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="27bab78edb68dc811f31cfbbca7ce9d6c37eb846",
                    operation="UPDATE",
                    pgid="pgtrigger_same_books_7fb4e",
                    table="ledger_property",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("workspace", "user"), name="one_membership"),
        ),
        migrations.AddIndex(
            model_name="historicalrule",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_0bb8b9_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalrule",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="3bae86de94e6966d33b06d2f2abaf5bcf19c9fe0",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_de5b8",
                    table="ledger_historicalrule",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalrule",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="397d9907ff7963e3aaef68fa13419cf231586d85",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_1caf7",
                    table="ledger_historicalrule",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalproperty",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_2c4a4e_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalproperty",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="efac29e59d25544ed0c4bd9d5f984c9552cc2497",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_76bc0",
                    table="ledger_historicalproperty",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalproperty",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="1d7e3ac9d35762c5c7d0ecc10e5e05e76cef3abf",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_b32db",
                    table="ledger_historicalproperty",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalpartner",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_d7d972_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalpartner",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="76a9d4bd01c2fe00a5c2cb24cf4ef79050a3301a",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_6184a",
                    table="ledger_historicalpartner",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalpartner",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="e81e95cc5955e3407c17114d52e38ae3a1f791b0",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_69738",
                    table="ledger_historicalpartner",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalmembership",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_4e7149_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalmembership",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="d3c81ab12b75ed707830ffc0f982cf6a7286bbb0",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_df0a0",
                    table="ledger_historicalmembership",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalmembership",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="ec6621798c23ed8bfcb7e1de7300eec9888227f7",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_371aa",
                    table="ledger_historicalmembership",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalcategory",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="ledger_hist_history_117661_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalcategory",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="199520127952e20c917b19d100d647304b16dae9",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_8b91c",
                    table="ledger_historicalcategory",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalcategory",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="a5900b68ab4a3fb44c2b89f4a527ed1ec5b7f5ee",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_47bdf",
                    table="ledger_historicalcategory",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="category",
            constraint=models.UniqueConstraint(fields=("workspace", "slug"), name="one_category_per_slug"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="category",
            trigger=pgtrigger.compiler.Trigger(
                name="same_meaning",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."workspace_id" IS DISTINCT FROM (NEW."workspace_id") OR OLD."slug" IS DISTINCT FROM (NEW."slug") OR OLD."kind" IS DISTINCT FROM (NEW."kind"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="51b1111bbfd5d5f392f7ebabe5b0664eb19b2fad",
                    operation="UPDATE",
                    pgid="pgtrigger_same_meaning_14904",
                    table="ledger_category",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["source", "id"], name="batch_by_source"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["property", "id"], name="batch_by_property"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["workspace", "id"], name="batch_by_workspace"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(condition=models.Q(("act__isnull", False)), fields=["act"], name="batch_by_act"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(
                condition=models.Q(("undoes__isnull", False)), fields=["undoes"], name="batch_by_undone_act"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="batch",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="6a0ea61ae5857ab9618cd37bd523236d37dbb7bb",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_ca3df",
                    table="ledger_batch",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="batch",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="874fcd795a006f189fceb95f05bc8600fd244b43",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_5bf1b",
                    table="ledger_batch",
                    when="BEFORE",
                ),
            ),
        ),
    ]
