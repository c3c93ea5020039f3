"""Findings as a courteous query to the manager."""

from collections.abc import Sequence

from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ledger.models import Property
from rentalfin.reports import formats
from rentalfin.reports.evidence import readable
from review.findings.stake import at_stake, is_claim
from review.kinds import describe
from review.models import ReviewItem

_NOT_LISTED = _("We have the stay %(stay)s, from %(check_in)s to %(check_out)s, and cannot find it in your reports.")
_COMMISSION = _(
    "On the stay %(stay)s, the agreed %(percent)s%% of %(base_amount)s comes to %(allowed_amount)s, and we see "
    "%(charged_amount)s of commission: a difference of %(excess_amount)s."
)

# What we see, by a finding's variant or else its kind. An estimate is never put to the manager as a sum.
_SEEN = {
    "commission_overcharged": _COMMISSION,
    "commission_debited": _COMMISSION,
    "commission_of_month": _(
        "For %(month)s, the agreed %(percent)s%% comes to %(allowed_amount)s, and the statement shows "
        "%(charged_amount)s of commission: a difference of %(excess_amount)s."
    ),
    "commission_again": _(
        "The statement of %(month)s shows %(charged_amount)s of commission, though the payouts seem to be net of it."
    ),
    "payout_overdue": _(
        "The stay %(stay)s ended on %(check_out)s, and we expected its payout by %(due_date)s. Of the %(paid_amount)s "
        "that the guest paid, we see %(passed_amount)s passed on, which leaves %(late_amount)s."
    ),
    "stay_without_income": _(
        "We have the stay %(stay)s, from %(check_in)s to %(check_out)s, worth %(net_amount)s, "
        "and cannot find it in your reports."
    ),
    "stay_estimated": _NOT_LISTED,
    "stay_of_unknown_worth": _NOT_LISTED,
    "value_changed": _("The stay %(stay)s was worth %(was_amount)s at checkout, and now shows %(now_amount)s."),
    "line_changed": _(
        "The statement showed “%(was_description)s” on %(was_date)s for %(was_amount)s. "
        "It now shows “%(now_description)s” on %(now_date)s for %(now_amount)s."
    ),
    "line_removed": _("“%(was_description)s” of %(was_date)s, for %(was_amount)s, is no longer in the statement."),
    "line_added": _("“%(now_description)s” of %(now_date)s, for %(now_amount)s, was added to a past statement."),
    "unmatched_payout": _("We could not match %(amount)s of the credit “%(description)s” of %(date)s to a stay."),
}
_ASKED = {
    "commission_overcharged": _("Could you check the calculation and, if you agree, credit the difference?"),
    "payout_overdue": _("Could you tell us when it will be passed on?"),
    "double_charge": _("Could you send both receipts or, if it is the same bill, reverse the second charge?"),
    "statement_changed": _("Could you tell us the reason for the change?"),
    "value_changed": _("Could you tell us the reason for the change?"),
    "unmatched_payout": _("Could you tell us which stay it is for?"),
    "stay_without_income": _("Could you confirm whether it took place, and what it paid?"),
    "installment_overdue": _("Could you tell us whether the guest has paid, or when they will?"),
    "bill_missing": _("Could you confirm that this bill was paid?"),
}


def query_letter(property: Property, items: Sequence[ReviewItem], language: str, signed: str = "") -> str:
    """Plain text, for findings of one property."""
    with translation.override(language):
        parts = [
            gettext("Subject: Questions about the accounts of %(property)s") % {"property": _one_line(property.name)},
            gettext("Hello,"),
            gettext(
                "While going over the accounts, we came across the following. We may well be missing some "
                "information, and would be grateful if you could take a look."
            ),
            *(f"{place}. {_point(item, property.currency)}" for place, item in enumerate(items, 1)),
        ]
        claimed = [item for item in items if is_claim(item)]
        if len(claimed) == len(items) > 1:
            total = _one_line(formats.money(at_stake(claimed), property.currency))
            parts.append(gettext("In all, with no sum counted twice, this concerns %(total)s.") % {"total": total})
        parts += [gettext("Thank you for your help."), "\n".join([gettext("Kind regards,"), _one_line(signed)]).strip()]
    return "\n\n".join(parts) + "\n"


def _point(item: ReviewItem, currency: str) -> str:
    facts = readable(item.evidence | {"amount": str(item.amount)}, currency)
    name = facts.get("variant") or item.kind
    if item.kind == "statement_changed":
        name = "line_added" if "was_date" not in facts else "line_changed" if "now_date" in facts else "line_removed"
    seen = _SEEN[name] % facts if name in _SEEN else describe(item.kind, facts)
    return _one_line(f"{seen} {_ASKED[item.kind]}")


def _one_line(text: str) -> str:
    """Others' text cannot start a paragraph of its own."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
