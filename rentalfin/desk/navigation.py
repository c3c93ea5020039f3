from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    def item(title: str, icon: str, screen: str, query: str = "") -> dict[str, Any]:
        return {"title": title, "icon": icon, "link": reverse(f"admin:{screen}") + query}

    return [
        {
            "items": [
                item(_("Balances"), "account_balance_wallet", "index"),
                item(_("Review queue"), "inbox", "review_reviewitem_changelist", "?status__exact=open"),
                item(
                    _("Transactions"),
                    "receipt_long",
                    "ledger_transaction_changelist",
                    "?status__exact=posted",
                ),
                item(_("Reservations"), "calendar_month", "reservations_reservation_changelist"),
            ]
        },
        {
            "title": _("Set-up"),
            "separator": True,
            "items": [
                item(_("Properties"), "home", "ledger_property_changelist"),
                item(_("Category rules"), "rule", "ledger_rule_changelist"),
                item(_("Syncs and edits"), "sync", "ledger_batch_changelist"),
                item(_("API tokens"), "key", "rentalfin_token_changelist"),
                item(_("Model calls"), "neurology", "reservations_modelcall_changelist"),
            ],
        },
    ]
