"""The kinds of review item. An item stores data; its text is rendered when it is read."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from review.anomalies.texts import ANOMALY_TEXTS
from review.findings.texts import TEXTS, VARIANTS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Kind(NamedTuple):
    label: StrOrPromise
    text: StrOrPromise  # filled from the item's evidence
    moves_balance: bool = True  # whether settling it can change one of the three balances
    needs_answer: bool = False  # whether only a new answer from the source can show that its cause is gone
    ends_by_decision: bool = False  # no plan raises it, so none closes it


_SUGGESTED = _("Likeliest first: %(suggestions)s.")
_LINE_CHANGE = _("Was: %(was)s. Now: %(now)s.")

KINDS: dict[str, Kind] = {
    "unsure_category": Kind(
        _("Unsure category"),
        _("“%(description)s” of %(date)s is filed under %(category)s, which may be wrong."),
        moves_balance=False,
    ),
    "unsure_credit": Kind(
        _("Unsure credit"), _("“%(description)s” of %(date)s is counted as %(category)s, which may be wrong.")
    ),
    "held_record": Kind(
        _("Unreadable record"), _("It changed nothing in the books, because %(cause)s: %(raw)s"), needs_answer=True
    ),
    "statements_outage": Kind(
        _("Statement lines disappeared"),
        _(
            "The statements of %(first_month)s to %(last_month)s lost lines (%(count)s in all), which "
            "looks like an outage. They stay in the books until someone agrees that they are gone."
        ),
        needs_answer=True,
    ),
    "stays_outage": Kind(
        _("Reservations disappeared"),
        _(
            "%(count)s of %(held)s reservations are gone from the source's answer, which looks like an outage. "
            "They still count until someone agrees that they are gone."
        ),
        needs_answer=True,
    ),
    "totals_differ": Kind(
        _("The platform's totals differ"),
        _(
            "For %(first_date)s to %(last_date)s the platform states %(total)s of %(was_amount)s, "
            "and what it lists adds up to %(now_amount)s. The books follow what it lists."
        ),
        needs_answer=True,
    ),
    "statement_changed": Kind(_("Statement changed"), _LINE_CHANGE),
    "line_edited": Kind(_("Line redated or reworded"), _LINE_CHANGE, moves_balance=False),
    "closed_month_changed": Kind(_("Change to a closed month"), _LINE_CHANGE, needs_answer=True),
    "edit_disputed": Kind(_("The source changed a corrected line"), _LINE_CHANGE, needs_answer=True),
    "value_changed": Kind(
        _("Value changed after checkout"),
        _("%(stay)s was worth %(was_amount)s at checkout, which the books keep. The source now says %(now_amount)s."),
    ),
    "dates_changed": Kind(
        _("Dates changed after checkout"),
        _("%(stay)s ran %(check_in)s to %(check_out)s. The source now says %(now_check_in)s to %(now_check_out)s."),
        moves_balance=False,
    ),
    "possible_duplicate": Kind(
        _("Possible duplicate stay"),
        _("%(stay)s is not counted, because it may repeat %(other_stay)s, which also ends on %(check_out)s."),
    ),
    "stay_missing": Kind(
        _("Future stay disappeared"),
        _("%(stay)s, arriving on %(check_in)s, left the list uncancelled. It adds nothing until it returns."),
    ),
    "stay_dropped": Kind(
        _("Unpaid stay left the list"),
        _("%(stay)s, arriving on %(check_in)s, is no longer listed and was not seen paid in full. It still counts."),
    ),
    "cancelled_with_money": Kind(
        _("Cancelled stay with money"),
        _(
            "%(stay)s is cancelled. The guest paid %(paid_amount)s and %(passed_amount)s was passed on. "
            "How much was retained?"
        ),
    ),
    "booked_before_start": Kind(
        _("Booked before the books start"),
        _("%(stay)s was booked before %(start_date)s, so part of it may have been passed on already."),
    ),
    "unread_note": Kind(
        _("Payment note not understood"),
        _("%(stay)s has the note “%(note)s”. Half is assumed at booking, and half with no date."),
        moves_balance=False,
    ),
    "schedule_outdated": Kind(
        _("Schedule no longer adds up"),
        _("The installments of %(stay)s were set by a person and total %(was_amount)s. The net is now %(now_amount)s."),
        moves_balance=False,
    ),
    "unmatched_payout": Kind(
        _("Credit with no stay"),
        _("“%(description)s” of %(date)s is in the books, and matches no known stay."),
    ),
    "provisional_link": Kind(
        _("Credit linked provisionally"),
        _("“%(description)s” of %(date)s names no known stay. It is set against open ones so that it counts once."),
    ),
    "deposit_was_a_payout": Kind(
        _("Income that was a payout arriving"),
        _(
            "“%(description)s” of %(date)s stays filed as income, but it is the payout “%(other)s” reaching the "
            "account. The payout takes it back out of income, so that the money counts once."
        ),
    ),
    "link_outdated": Kind(
        _("Link no longer adds up"),
        _("“%(description)s” of %(date)s differs from the links that a person made."),
    ),
    "agent_entry": Kind(_("Entered by an agent"), _("“%(description)s” of %(date)s is in the books.")),
    "entry_for_approval": Kind(
        _("Entry awaiting approval"),
        _("%(author)s asks to post “%(description)s” of %(date)s under %(category)s: %(reason)s"),
        ends_by_decision=True,
    ),
    "entered_twice": Kind(
        _("Entry that the statement now has"),
        _("“%(description)s” of %(date)s was entered by hand, and the statement has “%(other)s” for the same amount."),
    ),
    "receipt_alone": Kind(
        _("Receipt with no transaction"), _("“%(name)s” arrived alone."), moves_balance=False, ends_by_decision=True
    ),
    "deposit_kept": Kind(
        _("Part of a deposit was kept"),
        _("“%(description)s” of %(date)s returns less than the deposit. The rest is booked as income."),
    ),
    **{kind: Kind(*texts, moves_balance=False) for kind, texts in (TEXTS | ANOMALY_TEXTS).items()},
}
# The others are about what the manager did, not about the books, and have pages of their own.
QUEUE_KINDS = [kind for kind in KINDS if kind not in TEXTS and kind not in ANOMALY_TEXTS]

_SPLIT = _("Categories: %(categories)s. Paid by: %(payers)s.")
_VARIANTS = VARIANTS | {
    "asks_to_enter": _("%(author)s asks to post “%(description)s” of %(date)s."),
    "asks_to_credit": _("%(author)s asks to post “%(description)s” of %(date)s, as money that came back."),
    "asks_to_correct": _("%(author)s asks for a correction: “%(reason)s”. Was: %(was)s. Now: %(now)s."),
    "asks_to_void": _("%(author)s asks to void “%(description)s” of %(date)s: “%(reason)s”."),
}

# Why a record could not be read.
CAUSES: dict[str, StrOrPromise] = {
    "missing": _("“%(field)s” is missing"),
    "not_object": _("“%(field)s” is not an object"),
    "not_list": _("“%(field)s” is not a list"),
    "not_text": _("“%(field)s” is not text"),
    "too_long": _("“%(field)s” is too long"),
    "not_date": _("“%(field)s” is not a real date written YYYY-MM-DD"),
    "not_month": _("“%(field)s” is not a month written YYYY-MM"),
    "not_currency": _("“%(field)s” is not a three-letter code"),
    "not_number": _("“%(field)s” is not a number"),
    "not_positive": _("“%(field)s” is not above zero"),
    "negative": _("“%(field)s” is negative"),
    "too_large": _("“%(field)s” is too large"),
    "not_cents": _("“%(field)s” has fractions of a cent"),
    "unknown_status": _("“%(field)s” is not booked, cancelled or blocked"),
    "far_ahead": _("“%(field)s” is months after its statement"),
    "shared_id": _("another reservation, on other nights, has the same “%(field)s”"),
    "before_check_in": _("“%(field)s” is before the check-in"),
    "unknown_value": _("“%(field)s” has a value that the platform does not document"),
    "other_currency": _("“%(field)s” is in another currency"),
    "shared_booking": _("“%(field)s” shows a booking shared with other listings, and this one's part is not stated"),
    "shared_listing": _("the listing has another owner and no shares are stated, so none of its stays is read"),
    "unclear_settlement": _("“%(field)s” leaves it unclear how much this settlement paid, or to whom"),
}
TOTALS = {"credits": _("credits"), "debits": _("debits"), "balance": _("a balance"), "net": _("an owner's net")}


def describe(kind: str, evidence: dict[str, str]) -> str:
    facts = dict(evidence)
    if "problem" in facts:
        facts["cause"] = CAUSES[facts["problem"]] % facts
    if kind == "totals_differ":
        facts["total"] = str(TOTALS[facts["total"]])
    for when in ("was", "now"):
        if f"{when}_description" in facts:
            facts[when] = "{} “{}” {}".format(*(facts[f"{when}_{x}"] for x in ("date", "description", "amount")))
        else:
            facts[when] = str(_("not in the statement"))
    text = _VARIANTS.get(facts.get("variant", ""), KINDS[kind].text) % facts
    text += f" {_SPLIT % facts}" if facts.get("payers") else ""
    return f"{text} {_SUGGESTED % facts}" if facts.get("suggestions") else text
