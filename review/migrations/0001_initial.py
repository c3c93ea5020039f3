import django.contrib.postgres.indexes
import django.db.models.deletion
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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("agent", models.TextField(blank=True)),
                ("date", models.DateField()),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14)),
                ("description", models.TextField()),
                ("reason", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("previewed", "Previewed"),
                            ("awaiting_approval", "Awaiting approval"),
                            ("posted", "Posted"),
                            ("rejected", "Rejected"),
                        ],
                        default="previewed",
                        max_length=20,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "action",
                    models.CharField(
                        choices=[("enter", "New entry"), ("correct", "Correction"), ("void", "Void it")],
                        default="enter",
                        max_length=10,
                    ),
                ),
                ("by_category", models.JSONField(null=True)),
                ("by_payer", models.JSONField(null=True)),
                ("receipts", models.JSONField(default=list)),
                ("target_version", models.BigIntegerField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.account",
                    ),
                ),
                (
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.category",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="drafts", to="ledger.property"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.transaction",
                    ),
                ),
                (
                    "transaction",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="draft",
                        to="ledger.transaction",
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
            ],
            options={
                "verbose_name": "draft",
                "verbose_name_plural": "drafts",
            },
        ),
        migrations.CreateModel(
            name="HistoricalDraft",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("agent", models.TextField(blank=True)),
                ("date", models.DateField()),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14)),
                ("description", models.TextField()),
                ("reason", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("previewed", "Previewed"),
                            ("awaiting_approval", "Awaiting approval"),
                            ("posted", "Posted"),
                            ("rejected", "Rejected"),
                        ],
                        default="previewed",
                        max_length=20,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "action",
                    models.CharField(
                        choices=[("enter", "New entry"), ("correct", "Correction"), ("void", "Void it")],
                        default="enter",
                        max_length=10,
                    ),
                ),
                ("by_category", models.JSONField(null=True)),
                ("by_payer", models.JSONField(null=True)),
                ("receipts", models.JSONField(default=list)),
                ("target_version", models.BigIntegerField(null=True)),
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
                    "target",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.transaction",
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
                "verbose_name": "historical draft",
                "verbose_name_plural": "historical drafts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalMatchDecision",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "verdict",
                    models.CharField(
                        choices=[("match", "Matched"), ("unmatch", "Unmatched"), ("accept", "Accepted")],
                        max_length=10,
                        verbose_name="decision",
                    ),
                ),
                ("report_keys", models.JSONField()),
                ("book_keys", models.JSONField()),
                (
                    "difference",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="difference"),
                ),
                ("note", models.TextField(blank=True, verbose_name="note")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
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
                "verbose_name": "historical reconciliation decision",
                "verbose_name_plural": "historical reconciliation decisions",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalReviewItem",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("kind", models.CharField(max_length=40, verbose_name="kind")),
                ("key", models.CharField(max_length=200, verbose_name="key")),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("gone", "Its cause is gone"), ("dismissed", "Dismissed")],
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="at stake")),
                ("evidence", models.JSONField(verbose_name="evidence")),
                ("disputed", models.BooleanField(default=False, verbose_name="disputed")),
                (
                    "recovered",
                    ledger.models.base.MoneyField(decimal_places=2, default=0, max_digits=14, verbose_name="recovered"),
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
                        verbose_name="property",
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
                "verbose_name": "historical review item",
                "verbose_name_plural": "historical review items",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalSighting",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("channel", models.TextField(blank=True, verbose_name="channel")),
                ("key", models.TextField()),
                ("code", models.TextField(blank=True, verbose_name="code")),
                ("guest_name", models.TextField(blank=True, verbose_name="guest")),
                ("check_in", models.DateField(verbose_name="check-in")),
                ("check_out", models.DateField(verbose_name="checkout")),
                ("net", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, null=True, verbose_name="net")),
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
                "verbose_name": "historical stay seen elsewhere",
                "verbose_name_plural": "historical stays seen elsewhere",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="MatchDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "verdict",
                    models.CharField(
                        choices=[("match", "Matched"), ("unmatch", "Unmatched"), ("accept", "Accepted")],
                        max_length=10,
                        verbose_name="decision",
                    ),
                ),
                ("report_keys", models.JSONField()),
                ("book_keys", models.JSONField()),
                (
                    "difference",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="difference"),
                ),
                ("note", models.TextField(blank=True, verbose_name="note")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="match_decisions",
                        to="ledger.property",
                    ),
                ),
            ],
            options={
                "verbose_name": "reconciliation decision",
                "verbose_name_plural": "reconciliation decisions",
            },
        ),
        migrations.CreateModel(
            name="ReviewItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40, verbose_name="kind")),
                ("key", models.CharField(max_length=200, verbose_name="key")),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("gone", "Its cause is gone"), ("dismissed", "Dismissed")],
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="at stake")),
                ("evidence", models.JSONField(verbose_name="evidence")),
                ("disputed", models.BooleanField(default=False, verbose_name="disputed")),
                (
                    "recovered",
                    ledger.models.base.MoneyField(decimal_places=2, default=0, max_digits=14, verbose_name="recovered"),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review_items",
                        to="ledger.property",
                        verbose_name="property",
                    ),
                ),
                (
                    "reservation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review_items",
                        to="reservations.reservation",
                        verbose_name="reservation",
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review_items",
                        to="ledger.transaction",
                        verbose_name="transaction",
                    ),
                ),
            ],
            options={
                "verbose_name": "review item",
                "verbose_name_plural": "review items",
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("channel", models.TextField(blank=True, verbose_name="channel")),
                ("key", models.TextField()),
                ("code", models.TextField(blank=True, verbose_name="code")),
                ("guest_name", models.TextField(blank=True, verbose_name="guest")),
                ("check_in", models.DateField(verbose_name="check-in")),
                ("check_out", models.DateField(verbose_name="checkout")),
                ("net", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, null=True, verbose_name="net")),
                (
                    "property",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="sightings", to="ledger.property"
                    ),
                ),
            ],
            options={
                "verbose_name": "stay seen elsewhere",
                "verbose_name_plural": "stays seen elsewhere",
            },
        ),
        migrations.CreateModel(
            name="Contract",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_on", models.DateField(verbose_name="for bookings from")),
                (
                    "commission_rate",
                    models.DecimalField(decimal_places=6, max_digits=7, null=True, verbose_name="commission rate"),
                ),
                (
                    "base",
                    models.CharField(
                        choices=[
                            ("gross", "The stay's gross value"),
                            ("after_fees", "What is left after channel and cleaning fees"),
                            ("net", "The owner's net"),
                        ],
                        default="gross",
                        max_length=20,
                        verbose_name="the commission applies to",
                    ),
                ),
                (
                    "payout_days",
                    models.PositiveSmallIntegerField(default=15, verbose_name="days after checkout to pay out"),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contracts",
                        to="ledger.property",
                    ),
                ),
            ],
            options={
                "verbose_name": "contract terms",
                "verbose_name_plural": "contract terms",
                "constraints": [models.UniqueConstraint(fields=("property", "starts_on"), name="one_contract_per_day")],
            },
        ),
        migrations.CreateModel(
            name="HistoricalContract",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("starts_on", models.DateField(verbose_name="for bookings from")),
                (
                    "commission_rate",
                    models.DecimalField(decimal_places=6, max_digits=7, null=True, verbose_name="commission rate"),
                ),
                (
                    "base",
                    models.CharField(
                        choices=[
                            ("gross", "The stay's gross value"),
                            ("after_fees", "What is left after channel and cleaning fees"),
                            ("net", "The owner's net"),
                        ],
                        default="gross",
                        max_length=20,
                        verbose_name="the commission applies to",
                    ),
                ),
                (
                    "payout_days",
                    models.PositiveSmallIntegerField(default=15, verbose_name="days after checkout to pay out"),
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
            ],
            options={
                "verbose_name": "historical contract terms",
                "verbose_name_plural": "historical contract terms",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
                "indexes": [
                    django.contrib.postgres.indexes.BrinIndex(
                        autosummarize=True,
                        fields=["history_batch"],
                        name="review_hist_history_f92395_brin",
                        pages_per_range=16,
                    )
                ],
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalcontract",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="be1a68370c85ba69a61fe121562dab07630d0bcc",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_aa8b5",
                    table="review_historicalcontract",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalcontract",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="9eaa63b8399dec477d9f6a978de0cbc254687654",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_51d4b",
                    table="review_historicalcontract",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicaldraft",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="review_hist_history_4b475c_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaldraft",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="9416df7cdad6363a0d2649539e642ebcffee7259",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_13341",
                    table="review_historicaldraft",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicaldraft",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="cc83aaf69a70dfbe267c7795629c41ad5fc0019c",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_f4762",
                    table="review_historicaldraft",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalmatchdecision",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="review_hist_history_439524_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalmatchdecision",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="4ce15451c75b8573967891546fa29569b1c2d97f",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_a08fa",
                    table="review_historicalmatchdecision",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalmatchdecision",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="6c6370ddb9e437dbaae7e4df5773d8186180f26b",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_9ad3c",
                    table="review_historicalmatchdecision",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalreviewitem",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="review_hist_history_52d325_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreviewitem",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="8a523c560d0201f414bd4f3d32ddc1f902363b39",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_6a72b",
                    table="review_historicalreviewitem",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreviewitem",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="d6e9347ce2f383b5692144290f9570033f51dcfd",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_8f565",
                    table="review_historicalreviewitem",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalsighting",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="review_hist_history_288e06_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalsighting",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="9c36ad4e10bdbaabf84eb2e50f691c9517360cf5",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_ee17a",
                    table="review_historicalsighting",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalsighting",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="288c0327c66278f6e3bec3da790afe43bc9ae358",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_40e2f",
                    table="review_historicalsighting",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="reviewitem",
            index=models.Index(condition=models.Q(("status", "open")), fields=["property", "kind"], name="open_items"),
        ),
        migrations.AddConstraint(
            model_name="reviewitem",
            constraint=models.UniqueConstraint(fields=("property", "kind", "key"), name="one_item_per_cause"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reviewitem",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="45e4ab130c6bc0a7919067a08f52b63271a180f2",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_a852f",
                    table="review_reviewitem",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reviewitem",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="297930ca8e55922a0f1ecf19c17cd8341cbe187e",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_f1a07",
                    table="review_reviewitem",
                    when="BEFORE",
                ),
            ),
        ),
    ]
