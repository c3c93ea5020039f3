from django.db import models

from ledger.models import Property
from ledger.models.base import Derived


class KeptOutlook(Derived):
    """A property's last forecast. It is used only while `made_from` still describes the books and the day."""

    property_path = "property"

    property = models.OneToOneField(Property, models.PROTECT, primary_key=True, related_name="+")
    made_from = models.TextField()
    content = models.TextField()  # JSON

    def __str__(self) -> str:
        return self.made_from
