from ledger.models import lookups
from ledger.models.books import ClosedMonth, Echo, Posting, Transaction
from ledger.models.chart import Account, Budget, Category, Rule
from ledger.models.documents import Document, Receipt
from ledger.models.owners import Share
from ledger.models.sources import Batch, Credential, Source
from ledger.models.tenancy import Membership, Ownership, Partner, Property, Workspace
from ledger.models.totals import AccountTotal, MonthTotal

__all__ = [
    "Account",
    "AccountTotal",
    "Batch",
    "Budget",
    "Category",
    "ClosedMonth",
    "Credential",
    "Document",
    "Echo",
    "Membership",
    "MonthTotal",
    "Ownership",
    "Partner",
    "Posting",
    "Property",
    "Receipt",
    "Rule",
    "Share",
    "Source",
    "Transaction",
    "Workspace",
    "lookups",
]
