from django.db import migrations

from ledger.models.search import DEFINE_FOLDED


class Migration(migrations.Migration):
    operations = [migrations.RunSQL(DEFINE_FOLDED)]
