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
        ids = id_array(getattr(each, "pk", each) for each in self.rhs)
        return f"{column} = ANY(%s::bigint[])", (*parameters, ids)


def id_array(ids: Iterable[int]) -> str:
    """A `bigint[]` literal: far quicker to send than a list."""
    return "{" + ",".join(map(str, ids)) + "}"
