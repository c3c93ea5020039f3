"""The triggers that keep `Settled`: for each stay, the day from which nothing of it is outstanding."""

import pgtrigger

from ledger.models.guards import after_statement

# Passed on is never below the sum of a stay's links, so one whose links cover what it is owed is settled.
_SETTLE = """
    INSERT INTO reservations_settled AS settled (reservation_id, property_id, since)
    SELECT id, property_id, CASE
        WHEN duplicate_of_id IS NOT NULL OR settled_before_start THEN booked_on
        WHEN CASE status WHEN 'booked' THEN net WHEN 'cancelled' THEN retained END > linked THEN '9999-12-31'
        ELSE greatest(booked_on, cancelled_on, last_link)
    END
    FROM reservations_reservation stay, LATERAL (
        SELECT coalesce(sum(amount), 0) AS linked, max(date) AS last_link
        FROM reservations_staylink WHERE reservation_id = stay.id
    ) links
    WHERE id = ANY(ARRAY({stays}))
    ON CONFLICT (reservation_id) DO UPDATE SET property_id = excluded.property_id, since = excluded.since
    WHERE settled IS DISTINCT FROM excluded;
"""
_WRITTEN = {
    "insert": (pgtrigger.Insert, ["new_rows"]),
    "update": (pgtrigger.Update, ["old_rows", "new_rows"]),
    "delete": (pgtrigger.Delete, ["old_rows"]),
}


def settling(column: str, *operations: str) -> list[pgtrigger.Trigger]:
    """For a table whose `column` holds a stay's id."""
    triggers = []
    for name in operations:
        operation, tables = _WRITTEN[name]
        stays = " UNION ".join(f"SELECT DISTINCT {column} FROM {table}" for table in tables)
        triggers.append(after_statement(f"settle_on_{name}", operation, _SETTLE.format(stays=stays)))
    return triggers
