"""The rules that PostgreSQL enforces, whoever writes.

Inserts are checked once per statement, so that COPY stays fast.
"""

import pgtrigger

from ledger.locks import Lock


def _refuse(name: str, operation: pgtrigger.Operation, level: pgtrigger.Level) -> pgtrigger.Trigger:
    return pgtrigger.Trigger(
        name=name,
        when=pgtrigger.Before,
        operation=operation,
        level=level,
        func="""
            RAISE EXCEPTION '% on % is refused: the books keep their records', TG_OP, TG_TABLE_NAME
                USING ERRCODE = 'restrict_violation';
        """,
    )


def never_deleted() -> list[pgtrigger.Trigger]:
    return [
        _refuse("no_delete", pgtrigger.Delete, pgtrigger.Row),
        _refuse("no_truncate", pgtrigger.Truncate, pgtrigger.Statement),
    ]


def append_only() -> list[pgtrigger.Trigger]:
    return [
        _refuse("no_change", pgtrigger.Update | pgtrigger.Delete, pgtrigger.Row),
        _refuse("no_truncate", pgtrigger.Truncate, pgtrigger.Statement),
    ]


def after_statement(name: str, operation: pgtrigger.Operation, sql: str) -> pgtrigger.Trigger:
    return pgtrigger.Trigger(
        name=name,
        when=pgtrigger.After,
        operation=operation,
        level=pgtrigger.Statement,
        referencing=pgtrigger.Referencing(
            old=None if operation is pgtrigger.Insert else "old_rows",
            new=None if operation is pgtrigger.Delete else "new_rows",
        ),
        declare=[("fault", "RECORD")],
        func=f"{sql} RETURN NULL;",
    )


def _refuse_closed_months(days: str) -> str:
    """`days` selects the (property_id, date) pairs written. The lock waits for a close in progress.

    Any earlier day is refused too, since it would move the closed month's opening balance.
    """
    return f"""
        PERFORM pg_advisory_xact_lock_shared({Lock.BOOKS.value}, property_id::int)
        FROM (SELECT DISTINCT property_id FROM ({days}) days) written;
        SELECT days.date AS month INTO fault
        FROM (SELECT property_id, min(date) AS date FROM ({days}) days GROUP BY 1) days
        JOIN ledger_closedmonth closed ON closed.property_id = days.property_id
            AND days.date < closed.month + interval '1 month'
        LIMIT 1;
        IF FOUND THEN
            RAISE EXCEPTION 'The month % is closed', to_char(fault.month, 'YYYY-MM')
                USING ERRCODE = 'check_violation';
        END IF;
    """


def transaction_guards() -> list[pgtrigger.Trigger]:
    # What is dated before the books start, and posts nothing, is in no month.
    days = """
        SELECT property_id, date FROM {} WHERE status = 'posted'
            OR date >= coalesce((SELECT start_date FROM ledger_property WHERE id = property_id), date)
    """
    new_days = days.format("new_rows")
    both_days = f"{new_days} UNION ALL {days.format('old_rows')}"
    return [
        *never_deleted(),
        pgtrigger.ReadOnly(name="same_property", fields=["property"]),
        after_statement("open_month_insert", pgtrigger.Insert, _refuse_closed_months(new_days)),
        after_statement("open_month_update", pgtrigger.Update, _refuse_closed_months(both_days)),
    ]


def posting_guards() -> list[pgtrigger.Trigger]:
    days = """
        SELECT account.property_id, new_rows.date
        FROM new_rows JOIN ledger_account account ON account.id = new_rows.account_id
    """
    # Balanced by day as well, so that a balance is whole on any date.
    balanced = """
        SELECT * INTO fault FROM (
            SELECT transaction_id, sum(amount) AS total,
                min(account.property_id) AS lowest, max(account.property_id) AS highest
            FROM new_rows LEFT JOIN ledger_account account ON account.id = new_rows.account_id
            GROUP BY transaction_id, date
        ) posted
        WHERE total <> 0 OR lowest <> highest
            OR lowest IS DISTINCT FROM (SELECT property_id FROM ledger_transaction WHERE id = transaction_id)
        LIMIT 1;
        IF FOUND THEN
            RAISE EXCEPTION 'The postings of transaction % must sum to zero, within its property',
                fault.transaction_id USING ERRCODE = 'check_violation';
        END IF;
    """
    totals = """
        WITH months (account_id, month, category_id, amount) AS (
            SELECT account_id, date_trunc('month', date::timestamp)::date, coalesce(category_id, 0), sum(amount)
            FROM new_rows GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
        ), by_month AS (
            INSERT INTO ledger_monthtotal AS total (account_id, month, category_id, amount) TABLE months
            ON CONFLICT (account_id, month, category_id) DO UPDATE SET amount = total.amount + excluded.amount
        )
        INSERT INTO ledger_accounttotal AS total (account_id, category_id, amount)
        SELECT account_id, category_id, sum(amount) FROM months GROUP BY 1, 2 ORDER BY 1, 2
        ON CONFLICT (account_id, category_id) DO UPDATE SET amount = total.amount + excluded.amount;
    """
    return [
        *append_only(),
        after_statement("totals", pgtrigger.Insert, totals),
        after_statement("balanced", pgtrigger.Insert, balanced),
        after_statement("open_month", pgtrigger.Insert, _refuse_closed_months(days)),
    ]


def derived_guards() -> list[pgtrigger.Trigger]:
    return [
        *never_deleted(),
        pgtrigger.Trigger(
            name="only_by_trigger",
            when=pgtrigger.Before,
            operation=pgtrigger.Insert | pgtrigger.Update,
            level=pgtrigger.Statement,
            func="""
                IF pg_trigger_depth() < 2 THEN
                    RAISE EXCEPTION 'Only a trigger writes to %', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
                END IF;
                RETURN NULL;
            """,
        ),
    ]


def closing_guards() -> list[pgtrigger.Trigger]:
    return [
        _refuse("no_update", pgtrigger.Update, pgtrigger.Row),
        _refuse("no_truncate", pgtrigger.Truncate, pgtrigger.Statement),
        pgtrigger.Trigger(
            name="wait_for_writers",
            when=pgtrigger.Before,
            operation=pgtrigger.Insert,
            func=f"PERFORM pg_advisory_xact_lock({Lock.BOOKS.value}, NEW.property_id::int); RETURN NEW;",
        ),
        pgtrigger.Trigger(
            name="reopened_on_record",
            when=pgtrigger.After,
            operation=pgtrigger.Delete,
            timing=pgtrigger.Deferred,
            func="""
                IF NOT EXISTS (SELECT FROM ledger_historicalclosedmonth WHERE id = OLD.id AND history_type = '-') THEN
                    RAISE EXCEPTION 'The month % is closed, and reopening it must be recorded',
                        to_char(OLD.month, 'YYYY-MM') USING ERRCODE = 'restrict_violation';
                END IF;
                RETURN NULL;
            """,
        ),
    ]


def share_guards() -> list[pgtrigger.Trigger]:
    def on_each_row(sql: str) -> str:
        return f"""
            FOR fault IN SELECT OLD.property_id, OLD.starts_on WHERE TG_OP <> 'INSERT'
                UNION SELECT NEW.property_id, NEW.starts_on WHERE TG_OP <> 'DELETE'
            LOOP {sql} END LOOP;
            RETURN NULL;
        """

    whole = """
        IF (SELECT sum(percent) FROM ledger_share
            WHERE property_id = fault.property_id AND starts_on = fault.starts_on) <> 100 THEN
            RAISE EXCEPTION 'The shares from % must total 100', fault.starts_on USING ERRCODE = 'check_violation';
        END IF;
    """
    after_closed_months = f"""
        PERFORM pg_advisory_xact_lock_shared({Lock.BOOKS.value}, fault.property_id::int);
        IF EXISTS (SELECT FROM ledger_closedmonth
            WHERE property_id = fault.property_id AND divided AND fault.starts_on < month + interval '1 month') THEN
            RAISE EXCEPTION 'Shares from % would alter a month that is closed', fault.starts_on
                USING ERRCODE = 'check_violation';
        END IF;
    """
    return [
        _refuse("no_truncate", pgtrigger.Truncate, pgtrigger.Statement),
        *(
            pgtrigger.Trigger(
                name=name,
                when=pgtrigger.After,
                operation=pgtrigger.Insert | pgtrigger.Update | pgtrigger.Delete,
                timing=timing,
                declare=[("fault", "RECORD")],
                func=on_each_row(sql),
            )
            for name, timing, sql in (("whole", pgtrigger.Deferred, whole), ("open_month", None, after_closed_months))
        ),
    ]
