"""Each finding's label and sentence, as the first fields of `review.kinds.Kind`."""

from django.utils.translation import gettext_lazy as _

TEXTS = {
    "commission_overcharged": (
        _("Commission above the contract"),
        _(
            "On %(stay)s, the contract's %(percent)s%% of %(base_amount)s is %(allowed_amount)s, and the manager "
            "kept %(charged_amount)s: %(excess_amount)s too much."
        ),
    ),
    "payout_overdue": (
        _("Payout overdue"),
        _(
            "%(stay)s ended on %(check_out)s, so its payout was due by %(due_date)s. The guest paid %(paid_amount)s "
            "and %(passed_amount)s was passed on, which leaves %(late_amount)s."
        ),
    ),
    "double_charge": (
        _("Charged twice"),
        _("“%(description)s” of %(date)s repeats “%(first_description)s” of %(first_date)s: %(charge_amount)s each."),
    ),
    "installment_overdue": (
        _("Installment overdue"),
        _(
            "Installment %(number)s of %(stay)s, for %(installment_amount)s, was due on %(due_date)s. "
            "%(settled_amount)s of it is settled, which leaves %(late_amount)s."
        ),
    ),
    "bill_missing": (
        _("Regular bill did not come"),
        _("“%(description)s”, usually %(usual_amount)s, came on %(last_date)s and is absent from %(month)s."),
    ),
    "stay_without_income": (
        _("Stay with no income"),
        _("The stay %(stay)s, %(check_in)s to %(check_out)s, is not in the manager's books. It paid %(net_amount)s."),
    ),
}

# The sentence to use instead, where a finding's evidence has a `variant`.
VARIANTS = {
    "commission_debited": _(
        "On %(stay)s, the contract's %(percent)s%% of %(base_amount)s is %(allowed_amount)s. With %(debited_amount)s "
        "debited in the statements, the manager kept %(charged_amount)s: %(excess_amount)s too much."
    ),
    "commission_of_month": _(
        "In %(month)s, the contract's %(percent)s%% comes to %(allowed_amount)s, and the statement charges "
        "%(charged_amount)s: %(excess_amount)s too much."
    ),
    "commission_again": _(
        "The statement of %(month)s charges %(charged_amount)s of commission. The payouts are already net of it."
    ),
    "commission_on_nothing": _("%(stay)s earned nothing, and the statements charge %(excess_amount)s of commission."),
    "balance_overdue": _(
        "By its note, %(stay)s was to be paid in full by %(due_date)s. Of %(owed_amount)s, %(settled_amount)s is "
        "settled, which leaves %(late_amount)s."
    ),
    "double_charge_part_refunded": _(
        "“%(description)s” of %(date)s repeats “%(first_description)s” of %(first_date)s: %(charge_amount)s each. "
        "%(refunded_amount)s came back, which leaves %(excess_amount)s."
    ),
    "wage_after_holiday": _(
        "“%(description)s”, usually %(usual_amount)s, came on %(last_date)s and is absent from %(month)s. "
        "The holiday pay of %(holiday_date)s may have included it."
    ),
    "stay_estimated": _(
        "The stay %(stay)s, %(check_in)s to %(check_out)s, is not in the manager's books. Its worth is an estimate: "
        "%(nights)s nights at the usual %(nightly_amount)s make %(net_amount)s."
    ),
    "stay_of_unknown_worth": _(
        "The stay %(stay)s, %(check_in)s to %(check_out)s, is not in the manager's books. Its worth is not known."
    ),
}

FINDING_KINDS = frozenset({*TEXTS, "statement_changed", "value_changed", "unmatched_payout"})
