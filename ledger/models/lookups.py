from collections.abc import Iterable
from typing import Any

from django.db import models


@models.BigAutoField.register_lookup
@models.ForeignKey.register_lookup
class Among(models.Lookup[Any]):
    """`in`, for records or ids in memory. For hundreds of properties it takes a fifth of the time."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        ids: list[Any] = [getattr(each, "pk", each) for each in self.rhs]
        if len(ids) == 1:  # only then does the planner know that an index on it gives the rows in order
            return f"{column} = %s", (*parameters, *ids)
        return f"{column} = ANY(%s::bigint[])", (*parameters, id_array(ids))


def id_array(ids: Iterable[int]) -> str:
    """A `bigint[]` literal: far quicker to send than a list."""
    return "{" + ",".join(map(str, ids)) + "}"
