"""What `verify` checks. Each covers every workspace, and all but one are SQL that shares no code with the writers."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pgtrigger
from django.apps import apps
from django.db import connection
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ledger.choices import ACCOUNT_FOR_CATEGORY
from ledger.models import Property
from ledger.models.base import tracked_fields
from rentalfin.closing.issued import altered_months
from rentalfin.models import IssuedStatement

MAX_FAULTS = 20  # of each query


class Check(NamedTuple):
    name: str
    promise: str
    faults: Callable[[], Iterator[str]]  # they name records by id, since they may be logged


def _found(sql: str, message: str, *params: Any, **names: str) -> Iterator[str]:
    """`message` for each of the first rows, filled in with its columns."""
    with connection.cursor() as cursor:
        # Materialized, or the limit would tempt the planner into a plan that is quick only when there are faults.
        cursor.execute(
            f"WITH faults AS MATERIALIZED ({sql}) SELECT * FROM faults ORDER BY 1 LIMIT {MAX_FAULTS}", params or None
        )
        columns = [column.name for column in cursor.description]
        for row in cursor.fetchall():
            yield message % (dict(zip(columns, row, strict=True)) | names)


def _unbalanced() -> Iterator[str]:
    sql = "SELECT transaction_id AS id, date, sum(amount) FROM ledger_posting GROUP BY 1, 2 HAVING sum(amount) <> 0"
    return _found(sql, _("Transaction %(id)s: its postings on %(date)s sum to %(sum)s."))


def _wrong_totals() -> Iterator[str]:
    sql = """
        SELECT account_id AS id, coalesce(total.amount, 0) AS stored, coalesce(posted.amount, 0) AS posted
        FROM ledger_accounttotal total FULL JOIN (
            SELECT account_id, coalesce(category_id, 0) AS category_id, sum(amount) AS amount
            FROM ledger_posting GROUP BY 1, 2
        ) posted USING (account_id, category_id)
        WHERE total.amount IS NULL OR total.amount <> coalesce(posted.amount, 0)
    """
    yield from _found(sql, _("Account %(id)s: its total is %(stored)s, and its postings sum to %(posted)s."))
    sql = """
        SELECT account_id AS id, to_char(month, 'YYYY-MM') AS month FROM (
            SELECT account_id, month, category_id, amount FROM ledger_monthtotal
            UNION ALL
            SELECT account_id, date - date_part('day', date)::int + 1, coalesce(category_id, 0), -amount
            FROM ledger_posting
        ) parts
        GROUP BY account_id, parts.month, category_id HAVING sum(amount) <> 0
    """
    yield from _found(sql, _("Account %(id)s: a total of %(month)s is not the sum of its postings."))


# The postings that each transaction calls for, less those that it has.
_UNPOSTED = """
    WITH place AS MATERIALIZED (
        SELECT account.property_id, category.id AS category_id, category.slug, account.id AS account_id
        FROM ledger_category category
        JOIN unnest(%s::text[], %s::text[]) kinds (of_category, of_account) ON of_category = category.kind
        JOIN ledger_property property ON property.workspace_id = category.workspace_id
        JOIN ledger_account account ON account.property_id = property.id AND account.kind = of_account
    ), posted AS NOT MATERIALIZED (
        SELECT *, -amount - coalesce(deposit_released, 0) AS rest,
            coalesce(deposit_released, 0) <> 0 AND -amount < deposit_released AS part_kept
        FROM ledger_transaction WHERE status = 'posted'
    ), legs (id, date, account_id, category_id, amount) AS (
        SELECT posted.id, date, source.account_id, NULL::bigint, amount FROM posted
        LEFT JOIN ledger_source source ON source.id = source_id AND source.property_id = posted.property_id
        WHERE by_payer IS NULL
        UNION ALL
        SELECT posted.id, date, account.id, NULL, part.value::numeric
        FROM posted CROSS JOIN jsonb_each_text(by_payer) part
        LEFT JOIN ledger_account account ON account.id = part.key::bigint AND account.property_id = posted.property_id
        WHERE by_payer IS NOT NULL
        UNION ALL
        SELECT id, date, account_id, category_id, rest FROM posted LEFT JOIN place USING (property_id, category_id)
        WHERE by_category IS NULL AND NOT part_kept
        UNION ALL
        SELECT id, date, account_id, place.category_id, -part.value::numeric
        FROM posted CROSS JOIN jsonb_each_text(by_category) part
        LEFT JOIN place ON place.property_id = posted.property_id AND place.category_id = part.key::bigint
        WHERE by_category IS NOT NULL
        UNION ALL
        SELECT id, date, account_id, place.category_id, CASE slug WHEN 'damages' THEN rest ELSE deposit_released END
        FROM posted JOIN place USING (property_id)
        WHERE by_category IS NULL AND deposit_released <> 0
            AND (slug = 'security_deposit' OR slug = 'damages' AND part_kept)
        UNION ALL
        SELECT transaction_id, date, account_id, category_id, -amount FROM ledger_posting
    )
    SELECT id FROM legs GROUP BY id, date, account_id, category_id HAVING sum(amount) <> 0
    UNION
    SELECT id FROM posted CROSS JOIN LATERAL (VALUES (by_payer), (by_category)) split (parts)
    WHERE (by_payer IS NOT NULL OR by_category IS NOT NULL)
        AND amount <> (SELECT sum(value::numeric) FROM jsonb_each_text(parts))
"""


def _unposted() -> Iterator[str]:
    kinds = list(map(str, ACCOUNT_FOR_CATEGORY)), list(map(str, ACCOUNT_FOR_CATEGORY.values()))
    message = _("Transaction %(id)s: its amount, date, account or category is not that of its postings.")
    return _found(_UNPOSTED, message, *kinds)


def _wrong_links() -> Iterator[str]:
    # A person's links may be out of date, which the review queue says. Provisional ones may cover only a part.
    sql = """
        SELECT line.id, line.amount, sum(link.amount) AS linked
        FROM reservations_staylink link
        JOIN ledger_transaction line ON line.id = link.transaction_id
        JOIN reservations_reservation stay ON stay.id = link.reservation_id
        GROUP BY line.id
        HAVING line.status = 'void'
            OR bool_or(link.date <> line.date OR stay.property_id <> line.property_id)
            OR bool_or(link.undone NOT BETWEEN 0 AND greatest(0, -link.amount))
            OR CASE
                WHEN bool_or(method = 'person') THEN sum(link.amount) <> line.amount AND line.id NOT IN (
                    SELECT transaction_id FROM review_reviewitem WHERE kind = 'link_outdated' AND status <> 'gone'
                ) AND line.status = 'posted'
                WHEN bool_or(method = 'provisional') THEN sum(link.amount) NOT BETWEEN 0 AND line.amount
                ELSE sum(link.amount) <> line.amount
            END
    """
    return _found(sql, _("Transaction %(id)s of %(amount)s: its links to stays, of %(linked)s, do not agree with it."))


def _settled_early() -> Iterator[str]:
    sql = """
        SELECT stay.id FROM reservations_reservation stay
        LEFT JOIN reservations_settled settled ON (reservation_id, settled.property_id) = (stay.id, stay.property_id)
        LEFT JOIN (
            SELECT reservation_id AS id, sum(amount), max(date) FROM reservations_staylink GROUP BY 1
        ) links USING (id)
        WHERE since IS NULL OR since < '9999-12-31' AND duplicate_of_id IS NULL AND NOT settled_before_start AND (
            since < links.max OR since < cancelled_on
            OR status = 'booked' AND net > coalesce(links.sum, 0)
            OR status = 'cancelled' AND retained > coalesce(links.sum, 0)
        )
    """
    return _found(sql, _("Reservation %(id)s is marked as settled before it is."))


def _wrong_schedules() -> Iterator[str]:
    sql = """
        SELECT stay.id, stay.net, sum(part.amount)
        FROM reservations_installment part JOIN reservations_reservation stay ON stay.id = part.reservation_id
        WHERE stay.status = 'booked' AND part.source <> 'human'
        GROUP BY stay.id HAVING sum(part.amount) <> stay.net
    """
    return _found(sql, _("Reservation %(id)s: its installments sum to %(sum)s, and its net is %(net)s."))


def _gaps_in_history() -> Iterator[str]:
    model: Any
    for model in apps.get_models():
        if not hasattr(model, "history"):
            continue
        table, history = model._meta.db_table, model.history.model._meta.db_table
        now, then = (", ".join(f'{row}."{f.column}"' for f in tracked_fields(model)) for row in ("stored", "last"))
        sql = f"""
            SELECT coalesce(stored.id, span.id) AS id
            FROM (
                SELECT id, max(history_id) AS history_id,
                    min(history_id) = min(history_id) FILTER (WHERE history_type = '+') AS from_the_start
                FROM {history} GROUP BY id
            ) span
            JOIN {history} last USING (history_id)
            FULL JOIN {table} stored ON stored.id = span.id
            WHERE from_the_start IS NOT TRUE OR CASE last.history_type
                WHEN '-' THEN stored.id IS NOT NULL ELSE ({now}) IS DISTINCT FROM ({then})
            END
        """
        message = _("%(model)s %(id)s was added, changed or removed with no record in its history.")
        yield from _found(sql, message, model=model.__name__)


def _missing_runs() -> Iterator[str]:
    """For speed, these pointers have no foreign key constraint."""
    pointers = " UNION ".join(
        f'SELECT DISTINCT "{field.column}" AS id FROM {model._meta.db_table}'
        for model in apps.get_models()
        for field in model._meta.fields
        if field.related_model is apps.get_model("ledger.Batch") and not getattr(field, "db_constraint", True)
    )
    sql = f"""
        SELECT id FROM ({pointers}) named
        WHERE id IS NOT NULL AND NOT EXISTS (SELECT FROM ledger_batch WHERE id = named.id)
    """
    return _found(sql, _("Run %(id)s wrote to the books, and its record is gone."))


def _damaged_files() -> Iterator[str]:
    sql = "SELECT id FROM ledger_document WHERE encode(sha256(content), 'hex') <> digest"
    return _found(sql, _("Document %(id)s is not the file that was stored."))


def _guards_off() -> Iterator[str]:
    guards = [
        (model._meta.db_table, trigger.get_pgid(model), trigger.name) for model, trigger in pgtrigger.registered()
    ]
    sql = """
        SELECT on_table, name FROM unnest(%s::text[], %s::text[], %s::text[]) guard (on_table, id, name)
        WHERE NOT EXISTS (
            SELECT FROM pg_trigger WHERE tgrelid = to_regclass(on_table) AND tgname = id AND tgenabled IN ('O', 'A')
        )
    """
    message = _("The trigger %(name)s on %(on_table)s is missing or disabled.")
    return _found(sql, message, *map(list, zip(*guards, strict=True)))


def _altered_months() -> Iterator[str]:
    closed = Property.objects.filter(
        Q(closed_months__isnull=False) | Q(pk__in=IssuedStatement.objects.values("property"))
    )
    yield from altered_months(list(closed.distinct()))[:MAX_FAULTS]


CHECKS = [
    Check("balanced", gettext_noop("Every transaction's postings sum to zero"), _unbalanced),
    Check("totals", gettext_noop("Every account's total is the sum of its postings"), _wrong_totals),
    Check("transactions", gettext_noop("Every transaction equals its postings"), _unposted),
    Check("links", gettext_noop("Money set against stays equals its transactions"), _wrong_links),
    Check("settled", gettext_noop("Every stay with money to come is in the balances"), _settled_early),
    Check("installments", gettext_noop("Installments sum to their stay's net"), _wrong_schedules),
    Check("history", gettext_noop("Every record is as its history leaves it"), _gaps_in_history),
    Check("closed", gettext_noop("Closed months equal their statements"), _altered_months),
    Check("runs", gettext_noop("Every change's sync, import or edit is on record"), _missing_runs),
    Check("files", gettext_noop("Receipts and uploads are as they came"), _damaged_files),
    Check("guards", gettext_noop("PostgreSQL's guards on the books are on"), _guards_off),
]
