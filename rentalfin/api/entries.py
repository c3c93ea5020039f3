"""The operations that enter and file transactions."""

from typing import Any

from django.utils.translation import gettext as _

from ledger.scope import ForbiddenError
from rentalfin.api import queries
from rentalfin.api.access import Caller
from rentalfin.api.base import operation
from rentalfin.desk import entries
from rentalfin.reports import rules


@operation("proposed_rules")
def get_proposed_rules(request: Any) -> rules.ProposedRules:
    """Category rules that people's decisions suggest, with what each would change. For accountants."""
    if request.auth.scope.partner_user:
        raise ForbiddenError(_("Category rules are the accountant's."))
    return rules.proposed_rules(request.auth.scope.properties())


@operation("entries", tool="create_manual_entry", method="POST")
def create_entry(request: Any, entry: queries.NewEntry) -> entries.EntryResult:
    """Enter a transaction by hand, in two steps.

    The first call only ever returns a preview, whatever `confirmed` says. Show it to the person. If they agree, repeat
    the call unchanged with `confirmed: true` within ten minutes. It posts once, and an accountant sees it for review.
    """
    caller: Caller = request.auth
    if not caller.can_write:
        raise ForbiddenError(_("You may only read."))
    draft = entries.draft_entry(
        caller.scope, user=caller.user, agent=caller.agent, **entry.model_dump(exclude={"confirmed"})
    )
    return entries.submit(draft, confirmed=entry.confirmed)
