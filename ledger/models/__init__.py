from ledger.models.books import ClosedMonth, Echo, Posting, Transaction
from ledger.models.chart import Account, Category, Rule
from ledger.models.sources import Batch, Source
from ledger.models.tenancy import Membership, Ownership, Partner, Property, Workspace

__all__ = [
    "Account",
    "Batch",
    "Category",
    "ClosedMonth",
    "Echo",
    "Membership",
    "Ownership",
    "Partner",
    "Posting",
    "Property",
    "Rule",
    "Source",
    "Transaction",
    "Workspace",
]
