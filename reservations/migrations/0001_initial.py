import django.contrib.postgres.indexes
import django.db.models.deletion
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
        ("ledger", "0002_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Reservation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.TextField(verbose_name="first id at the source")),
                ("code", models.TextField(blank=True, verbose_name="code")),
                ("guest_name", models.TextField(blank=True, verbose_name="guest")),
                (
                    "searched",
                    models.GeneratedField(
                        db_persist=True,
                        expression=ledger.models.search.Folded("code", "guest_name"),
                        output_field=models.TextField(),
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("booked", "Booked"), ("cancelled", "Cancelled"), ("blocked", "Blocked")],
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("check_in", models.DateField(verbose_name="check-in")),
                ("check_out", models.DateField(verbose_name="checkout")),
                (
                    "gross",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, null=True, verbose_name="gross"),
                ),
                (
                    "commission",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="commission"
                    ),
                ),
                ("net", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="net")),
                ("channel", models.TextField(blank=True, verbose_name="channel")),
                ("note", models.TextField(blank=True, verbose_name="payment note")),
                ("stated_schedule", models.JSONField(default=list, verbose_name="schedule at the source")),
                ("booked_on", models.DateField(verbose_name="booked on")),
                ("cancelled_on", models.DateField(null=True, verbose_name="cancelled on")),
                (
                    "payments_reported",
                    models.BooleanField(default=True, verbose_name="the source reports guest payments"),
                ),
                ("listed", models.BooleanField(default=True, verbose_name="in the source's last list")),
                ("missing_since", models.DateField(null=True, verbose_name="missing since")),
                (
                    "settled_before_start",
                    models.BooleanField(default=False, verbose_name="settled before the books start"),
                ),
                ("later_check_in", models.DateField(null=True, verbose_name="check-in stated later")),
                ("later_check_out", models.DateField(null=True, verbose_name="checkout stated later")),
                (
                    "later_net",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="net stated later"
                    ),
                ),
                (
                    "retained",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="retained on cancellation"
                    ),
                ),
                (
                    "confirmed_distinct",
                    models.BooleanField(default=False, verbose_name="confirmed not to be a duplicate"),
                ),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="duplicates",
                        to="reservations.reservation",
                        verbose_name="counted as",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reservations.reservation",
                        verbose_name="merged into",
                    ),
                ),
                (
                    "property",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reservations",
                        to="ledger.property",
                        verbose_name="property",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reservations",
                        to="ledger.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "reservation",
                "verbose_name_plural": "reservations",
            },
        ),
        migrations.CreateModel(
            name="Settled",
            fields=[
                (
                    "reservation",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reservations.reservation",
                    ),
                ),
                ("since", models.DateField()),
            ],
        ),
        migrations.CreateModel(
            name="Installment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField(verbose_name="number")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                ("due_date", models.DateField(null=True, verbose_name="due")),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("pms", "The PMS"),
                            ("grammar", "The payment note"),
                            ("llm", "The payment note, read by a model"),
                            ("fallback", "Assumed"),
                            ("human", "A person"),
                        ],
                        max_length=10,
                        verbose_name="source",
                    ),
                ),
                (
                    "reservation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="installments",
                        to="reservations.reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "installment",
                "verbose_name_plural": "installments",
            },
        ),
        migrations.CreateModel(
            name="HistoricalStayLink",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                (
                    "undone",
                    ledger.models.base.MoneyField(
                        decimal_places=2, default=0, max_digits=14, verbose_name="credits undone"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("code", "Its code"),
                            ("guest", "The guest's name"),
                            ("dates", "Its dates"),
                            ("amount", "The amount"),
                            ("provisional", "Provisional"),
                            ("person", "A person"),
                        ],
                        max_length=20,
                        verbose_name="linked by",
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
                "verbose_name": "historical link to a stay",
                "verbose_name_plural": "historical links to stays",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalReservation",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("external_id", models.TextField(verbose_name="first id at the source")),
                ("code", models.TextField(blank=True, verbose_name="code")),
                ("guest_name", models.TextField(blank=True, verbose_name="guest")),
                (
                    "status",
                    models.CharField(
                        choices=[("booked", "Booked"), ("cancelled", "Cancelled"), ("blocked", "Blocked")],
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("check_in", models.DateField(verbose_name="check-in")),
                ("check_out", models.DateField(verbose_name="checkout")),
                (
                    "gross",
                    ledger.models.base.MoneyField(decimal_places=2, max_digits=14, null=True, verbose_name="gross"),
                ),
                (
                    "commission",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="commission"
                    ),
                ),
                ("net", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="net")),
                ("channel", models.TextField(blank=True, verbose_name="channel")),
                ("note", models.TextField(blank=True, verbose_name="payment note")),
                ("stated_schedule", models.JSONField(default=list, verbose_name="schedule at the source")),
                ("booked_on", models.DateField(verbose_name="booked on")),
                ("cancelled_on", models.DateField(null=True, verbose_name="cancelled on")),
                (
                    "payments_reported",
                    models.BooleanField(default=True, verbose_name="the source reports guest payments"),
                ),
                ("listed", models.BooleanField(default=True, verbose_name="in the source's last list")),
                ("missing_since", models.DateField(null=True, verbose_name="missing since")),
                (
                    "settled_before_start",
                    models.BooleanField(default=False, verbose_name="settled before the books start"),
                ),
                ("later_check_in", models.DateField(null=True, verbose_name="check-in stated later")),
                ("later_check_out", models.DateField(null=True, verbose_name="checkout stated later")),
                (
                    "later_net",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="net stated later"
                    ),
                ),
                (
                    "retained",
                    ledger.models.base.MoneyField(
                        decimal_places=2, max_digits=14, null=True, verbose_name="retained on cancellation"
                    ),
                ),
                (
                    "confirmed_distinct",
                    models.BooleanField(default=False, verbose_name="confirmed not to be a duplicate"),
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
                    "duplicate_of",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reservations.reservation",
                        verbose_name="counted as",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reservations.reservation",
                        verbose_name="merged into",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical reservation",
                "verbose_name_plural": "historical reservations",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalInstallment",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField(verbose_name="number")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                ("due_date", models.DateField(null=True, verbose_name="due")),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("pms", "The PMS"),
                            ("grammar", "The payment note"),
                            ("llm", "The payment note, read by a model"),
                            ("fallback", "Assumed"),
                            ("human", "A person"),
                        ],
                        max_length=10,
                        verbose_name="source",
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
                    "reservation",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reservations.reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical installment",
                "verbose_name_plural": "historical installments",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalGuestPayment",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                ("estimated", models.BooleanField(verbose_name="date is estimated")),
                ("by_person", models.BooleanField(default=False, verbose_name="recorded by a person")),
                ("carried", models.BooleanField(default=False, verbose_name="paid to an earlier manager")),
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
                    "reservation",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reservations.reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical guest payment",
                "verbose_name_plural": "historical guest payments",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalAlias",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("id", "Id"), ("code", "Code"), ("apart", "Id of another stay")],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("value", models.TextField(verbose_name="value")),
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
                    "reservation",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reservations.reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical alias",
                "verbose_name_plural": "historical aliases",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="GuestPayment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                ("estimated", models.BooleanField(verbose_name="date is estimated")),
                ("by_person", models.BooleanField(default=False, verbose_name="recorded by a person")),
                ("carried", models.BooleanField(default=False, verbose_name="paid to an earlier manager")),
                (
                    "reservation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="reservations.reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "guest payment",
                "verbose_name_plural": "guest payments",
            },
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("id", "Id"), ("code", "Code"), ("apart", "Id of another stay")],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("value", models.TextField(verbose_name="value")),
                (
                    "reservation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="aliases",
                        to="reservations.reservation",
                    ),
                ),
            ],
            options={
                "verbose_name": "alias",
                "verbose_name_plural": "aliases",
            },
        ),
        migrations.CreateModel(
            name="StayLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField(verbose_name="date")),
                ("amount", ledger.models.base.MoneyField(decimal_places=2, max_digits=14, verbose_name="amount")),
                (
                    "undone",
                    ledger.models.base.MoneyField(
                        decimal_places=2, default=0, max_digits=14, verbose_name="credits undone"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("code", "Its code"),
                            ("guest", "The guest's name"),
                            ("dates", "Its dates"),
                            ("amount", "The amount"),
                            ("provisional", "Provisional"),
                            ("person", "A person"),
                        ],
                        max_length=20,
                        verbose_name="linked by",
                    ),
                ),
                (
                    "reservation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="reservations.reservation",
                        verbose_name="reservation",
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="ledger.transaction",
                        verbose_name="transaction",
                    ),
                ),
            ],
            options={
                "verbose_name": "link to a stay",
                "verbose_name_plural": "links to stays",
            },
        ),
        migrations.CreateModel(
            name="ModelCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("note_digest", models.CharField(max_length=32)),
                ("made_at", models.DateTimeField(auto_now_add=True, verbose_name="made at")),
                ("model", models.TextField(verbose_name="model")),
                ("served_by", models.TextField(blank=True, verbose_name="model that answered")),
                ("prompt_version", models.TextField(verbose_name="prompt version")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("declined", "The note states no terms"),
                            ("rejected", "Rejected by the validator"),
                            ("failed", "No answer"),
                        ],
                        max_length=10,
                        verbose_name="outcome",
                    ),
                ),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("answer", models.JSONField(null=True, verbose_name="answer")),
                ("input_tokens", models.PositiveIntegerField(verbose_name="input tokens")),
                ("output_tokens", models.PositiveIntegerField(verbose_name="output tokens")),
                ("seconds", models.FloatField(verbose_name="seconds")),
                (
                    "purpose",
                    models.CharField(
                        choices=[("note", "Payment notes"), ("chat", "Assistant")],
                        default="note",
                        max_length=10,
                        verbose_name="purpose",
                    ),
                ),
                ("cost", models.DecimalField(decimal_places=8, default=0, max_digits=14, verbose_name="cost")),
                ("settles_note", models.BooleanField(default=False)),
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
                "verbose_name": "model call",
                "verbose_name_plural": "model calls",
                "indexes": [
                    models.Index(fields=["workspace", "note_digest"], name="model_call_by_note"),
                    models.Index(fields=["workspace", "made_at"], name="model_call_by_time"),
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="modelcall",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="199db99f0f7659c333ccb71c820c303983c0b9f2",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_a90ba",
                    table="reservations_modelcall",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="modelcall",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="a87c448878492a5ef7e409b89156e08894946869",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_0aae4",
                    table="reservations_modelcall",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddField(
            model_name="settled",
            name="property",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="ledger.property",
            ),
        ),
        migrations.AddIndex(
            model_name="reservation",
            index=models.Index(fields=["property", "check_in"], name="reservation_by_arrival"),
        ),
        migrations.AddIndex(
            model_name="reservation",
            index=models.Index(fields=["property", "check_out"], name="reservation_by_departure"),
        ),
        migrations.AddIndex(
            model_name="reservation",
            index=models.Index(fields=["check_in"], name="reservation_of_any_property"),
        ),
        migrations.AddIndex(
            model_name="reservation",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="reservation_duplicates",
            ),
        ),
        migrations.AddConstraint(
            model_name="reservation",
            constraint=models.UniqueConstraint(fields=("source", "external_id"), name="one_stay_per_id"),
        ),
        migrations.AddConstraint(
            model_name="reservation",
            constraint=models.CheckConstraint(
                condition=models.Q(("check_out__gte", models.F("check_in"))), name="leaves_after_arriving"
            ),
        ),
        migrations.AddConstraint(
            model_name="reservation",
            constraint=models.CheckConstraint(condition=models.Q(("net__gte", 0)), name="net_not_negative"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reservation",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="0f557a790ee14b7303f521659d03320357337f2c",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_7e640",
                    table="reservations_reservation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reservation",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="136d8c98e15997acdb5540d7bde044bac0bc84e7",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_f7307",
                    table="reservations_reservation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reservation",
            trigger=pgtrigger.compiler.Trigger(
                name="settle_on_insert",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n    INSERT INTO reservations_settled AS settled (reservation_id, property_id, since)\n    SELECT id, property_id, CASE\n        WHEN duplicate_of_id IS NOT NULL OR settled_before_start THEN booked_on\n        WHEN CASE status WHEN 'booked' THEN net WHEN 'cancelled' THEN retained END > linked THEN '9999-12-31'\n        ELSE greatest(booked_on, cancelled_on, last_link)\n    END\n    FROM reservations_reservation stay, LATERAL (\n        SELECT coalesce(sum(amount), 0) AS linked, max(date) AS last_link\n        FROM reservations_staylink WHERE reservation_id = stay.id\n    ) links\n    WHERE id = ANY(ARRAY(SELECT DISTINCT id FROM new_rows))\n    ON CONFLICT (reservation_id) DO UPDATE SET property_id = excluded.property_id, since = excluded.since\n    WHERE settled IS DISTINCT FROM excluded;\n RETURN NULL;",
                    hash="47b35227694d93dd8fb67b2aefafc6a0102a3465",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_settle_on_insert_d4227",
                    referencing="REFERENCING NEW TABLE AS new_rows ",
                    table="reservations_reservation",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reservation",
            trigger=pgtrigger.compiler.Trigger(
                name="settle_on_update",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n    INSERT INTO reservations_settled AS settled (reservation_id, property_id, since)\n    SELECT id, property_id, CASE\n        WHEN duplicate_of_id IS NOT NULL OR settled_before_start THEN booked_on\n        WHEN CASE status WHEN 'booked' THEN net WHEN 'cancelled' THEN retained END > linked THEN '9999-12-31'\n        ELSE greatest(booked_on, cancelled_on, last_link)\n    END\n    FROM reservations_reservation stay, LATERAL (\n        SELECT coalesce(sum(amount), 0) AS linked, max(date) AS last_link\n        FROM reservations_staylink WHERE reservation_id = stay.id\n    ) links\n    WHERE id = ANY(ARRAY(SELECT DISTINCT id FROM old_rows UNION SELECT DISTINCT id FROM new_rows))\n    ON CONFLICT (reservation_id) DO UPDATE SET property_id = excluded.property_id, since = excluded.since\n    WHERE settled IS DISTINCT FROM excluded;\n RETURN NULL;",
                    hash="03cd696d118a316b0dc3f246302a6d005a65a1a6",
                    level="STATEMENT",
                    operation="UPDATE",
                    pgid="pgtrigger_settle_on_update_82c54",
                    referencing="REFERENCING OLD TABLE AS old_rows  NEW TABLE AS new_rows ",
                    table="reservations_reservation",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="installment",
            constraint=models.UniqueConstraint(fields=("reservation", "number"), name="installment_numbered_once"),
        ),
        migrations.AddConstraint(
            model_name="installment",
            constraint=models.CheckConstraint(condition=models.Q(("amount__gt", 0)), name="installment_above_zero"),
        ),
        migrations.AddIndex(
            model_name="historicalstaylink",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="reservation_history_e2c996_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalstaylink",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="393b5dc18bc6e1e786839110488b24fdb6b426e1",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_8dfac",
                    table="reservations_historicalstaylink",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalstaylink",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="64784a189bb1e68f6ccef6e3044cd922d0e77c24",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_dd80a",
                    table="reservations_historicalstaylink",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalreservation",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="reservation_history_db62ef_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreservation",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="3db282f05cfa24993ca2e597941b2d35e392db19",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_ec69a",
                    table="reservations_historicalreservation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalreservation",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="64b3980ef4635fd2187b0cf8336198e58a3de382",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_5e854",
                    table="reservations_historicalreservation",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalinstallment",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="reservation_history_1ea41f_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalinstallment",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="7a7e717e55f85da4d2b1c5856a3543bb46337baf",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_b04ad",
                    table="reservations_historicalinstallment",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalinstallment",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="8b50bb30f214e0368e990154966b8faaefb4ea3d",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_c3cd9",
                    table="reservations_historicalinstallment",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalguestpayment",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="reservation_history_75faec_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalguestpayment",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="2de2c006ddfdf8e021f12fed6000f2c1c64bfbd3",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_d8a8e",
                    table="reservations_historicalguestpayment",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalguestpayment",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="214dd35b10a992ad06c6d46a15c355317f0a7158",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_d9219",
                    table="reservations_historicalguestpayment",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="historicalalias",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["history_batch"], name="reservation_history_5fb0cc_brin", pages_per_range=16
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalalias",
            trigger=pgtrigger.compiler.Trigger(
                name="no_change",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="73eec443215aace1de0cb2a46b51d3c2ff23e358",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_no_change_5a5f5",
                    table="reservations_historicalalias",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="historicalalias",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="7ef0fbf43e21135d4af54ad3373d8e34b4be3fe9",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_b81f0",
                    table="reservations_historicalalias",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="staylink",
            trigger=pgtrigger.compiler.Trigger(
                name="settle_on_insert",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n    INSERT INTO reservations_settled AS settled (reservation_id, property_id, since)\n    SELECT id, property_id, CASE\n        WHEN duplicate_of_id IS NOT NULL OR settled_before_start THEN booked_on\n        WHEN CASE status WHEN 'booked' THEN net WHEN 'cancelled' THEN retained END > linked THEN '9999-12-31'\n        ELSE greatest(booked_on, cancelled_on, last_link)\n    END\n    FROM reservations_reservation stay, LATERAL (\n        SELECT coalesce(sum(amount), 0) AS linked, max(date) AS last_link\n        FROM reservations_staylink WHERE reservation_id = stay.id\n    ) links\n    WHERE id = ANY(ARRAY(SELECT DISTINCT reservation_id FROM new_rows))\n    ON CONFLICT (reservation_id) DO UPDATE SET property_id = excluded.property_id, since = excluded.since\n    WHERE settled IS DISTINCT FROM excluded;\n RETURN NULL;",
                    hash="c9ac4f3fb11c7ef8522780dda1fd9e949ce1d668",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_settle_on_insert_0e808",
                    referencing="REFERENCING NEW TABLE AS new_rows ",
                    table="reservations_staylink",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="staylink",
            trigger=pgtrigger.compiler.Trigger(
                name="settle_on_update",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n    INSERT INTO reservations_settled AS settled (reservation_id, property_id, since)\n    SELECT id, property_id, CASE\n        WHEN duplicate_of_id IS NOT NULL OR settled_before_start THEN booked_on\n        WHEN CASE status WHEN 'booked' THEN net WHEN 'cancelled' THEN retained END > linked THEN '9999-12-31'\n        ELSE greatest(booked_on, cancelled_on, last_link)\n    END\n    FROM reservations_reservation stay, LATERAL (\n        SELECT coalesce(sum(amount), 0) AS linked, max(date) AS last_link\n        FROM reservations_staylink WHERE reservation_id = stay.id\n    ) links\n    WHERE id = ANY(ARRAY(SELECT DISTINCT reservation_id FROM old_rows UNION SELECT DISTINCT reservation_id FROM new_rows))\n    ON CONFLICT (reservation_id) DO UPDATE SET property_id = excluded.property_id, since = excluded.since\n    WHERE settled IS DISTINCT FROM excluded;\n RETURN NULL;",
                    hash="1792f3fdccf331b6c8395eededb2365699ef3445",
                    level="STATEMENT",
                    operation="UPDATE",
                    pgid="pgtrigger_settle_on_update_7883f",
                    referencing="REFERENCING OLD TABLE AS old_rows  NEW TABLE AS new_rows ",
                    table="reservations_staylink",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="staylink",
            trigger=pgtrigger.compiler.Trigger(
                name="settle_on_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE fault RECORD;",
                    func="\n    INSERT INTO reservations_settled AS settled (reservation_id, property_id, since)\n    SELECT id, property_id, CASE\n        WHEN duplicate_of_id IS NOT NULL OR settled_before_start THEN booked_on\n        WHEN CASE status WHEN 'booked' THEN net WHEN 'cancelled' THEN retained END > linked THEN '9999-12-31'\n        ELSE greatest(booked_on, cancelled_on, last_link)\n    END\n    FROM reservations_reservation stay, LATERAL (\n        SELECT coalesce(sum(amount), 0) AS linked, max(date) AS last_link\n        FROM reservations_staylink WHERE reservation_id = stay.id\n    ) links\n    WHERE id = ANY(ARRAY(SELECT DISTINCT reservation_id FROM old_rows))\n    ON CONFLICT (reservation_id) DO UPDATE SET property_id = excluded.property_id, since = excluded.since\n    WHERE settled IS DISTINCT FROM excluded;\n RETURN NULL;",
                    hash="ab712256ee247794e428a8ce5143bec49e7a77c1",
                    level="STATEMENT",
                    operation="DELETE",
                    pgid="pgtrigger_settle_on_delete_305fb",
                    referencing="REFERENCING OLD TABLE AS old_rows ",
                    table="reservations_staylink",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="settled",
            index=models.Index(fields=["property", "since"], name="settled_since"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="settled",
            trigger=pgtrigger.compiler.Trigger(
                name="no_delete",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="c2b1f086312f294a6a79b844aaad7335c20bd86c",
                    operation="DELETE",
                    pgid="pgtrigger_no_delete_7c160",
                    table="reservations_settled",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="settled",
            trigger=pgtrigger.compiler.Trigger(
                name="no_truncate",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME\n                USING ERRCODE = 'restrict_violation';\n        ",
                    hash="852d488294304be153d44c643df74455728e0df1",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_no_truncate_b5f3c",
                    table="reservations_settled",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="settled",
            trigger=pgtrigger.compiler.Trigger(
                name="only_by_trigger",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                IF pg_trigger_depth() < 2 THEN\n                    RAISE EXCEPTION 'Only a trigger writes to %', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';\n                END IF;\n                RETURN NULL;\n            ",
                    hash="eae45e089bdfb13d6738aa054cb0141ea9a3a259",
                    level="STATEMENT",
                    operation="INSERT OR UPDATE",
                    pgid="pgtrigger_only_by_trigger_0e64a",
                    table="reservations_settled",
                    when="BEFORE",
                ),
            ),
        ),
    ]
