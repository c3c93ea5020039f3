"""Reading a property's books into plain values, and writing changes back."""

from django.db import connection

from ledger import bulk
from ledger.entries import CategoryRow, Chart, Entry, needs_reposting
from ledger.models import Batch, Category, Posting, Property, Transaction
from ledger.rows import Changes


def load_chart(property: Property) -> Chart:
    return Chart(
        property_id=property.pk,
        categories=bulk.load(Category.objects.filter(workspace=property.workspace_id), CategoryRow),
        account_of_kind=dict(property.accounts.values_list("kind", "pk")),
        account_of_source=dict(property.sources.values_list("pk", "account")),
        start_date=property.start_date,
        closed_months=frozenset(property.closed_months.values_list("month", flat=True)),
    )


def post(changes: Changes[Entry], stored: list[Entry], chart: Chart, batch: Batch) -> None:
    """Write transactions. Where one's money changed, its postings are reversed and made anew."""
    bulk.write(Transaction, changes, batch)
    before = {entry.id: entry for entry in stored} if changes.changed else {}
    reposted = [entry for entry in changes.changed if needs_reposting(before[entry.id], entry)]
    if reposted:
        _reverse_postings([entry.id for entry in reposted], batch)
    if entries := reposted + changes.added:
        batch_id = batch.pk
        bulk.copy_into(
            Posting,
            ["transaction_id", "date", "batch_id", "account_id", "category_id", "amount"],
            ((entry.id, entry.date, batch_id, *leg) for entry in entries for leg in chart.legs(entry)),
        )


def _reverse_postings(transaction_ids: list[int], batch: Batch) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO ledger_posting (transaction_id, date, batch_id, account_id, category_id, amount)
            SELECT transaction_id, date, %s, account_id, category_id, -sum(amount)
            FROM ledger_posting WHERE transaction_id = ANY(%s::bigint[])
            GROUP BY transaction_id, date, account_id, category_id HAVING sum(amount) <> 0
            """,
            [batch.pk, bulk.id_array(transaction_ids)],
        )
