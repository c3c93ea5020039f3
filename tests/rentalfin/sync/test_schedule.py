import pytest
from django_q.models import Schedule
from django_q.scheduler import scheduler

from ledger.errors import RentalfinError
from pms_sim.server import running
from tests.rentalfin.sync.test_kills_and_races import count, wait_until
from tests.scripted import ScriptedPms, command


@pytest.mark.django_db
def test_twice_a_day_until_changed():
    assert "0 6,18 * * *" in command("schedule")
    command("schedule", "30 */4 * * *")
    assert "30 */4 * * *" in command("schedule")
    assert Schedule.objects.get().next_run.minute == 30
    with pytest.raises(RentalfinError, match="not a cron expression"):
        command("schedule", "twice a day")


def test_a_due_schedule_syncs_every_property_in_the_worker(manage):
    homes = [ScriptedPms("casa"), ScriptedPms("chale")]
    with running(homes) as server:
        manage("sync", "--url", server.url)
        for home in homes:
            home.debit("2026-02-10", 10)
        manage("schedule")
        manage.sql.execute("UPDATE django_q_schedule SET next_run = now() - interval '1 minute'")
        # The worker's own scheduler first looks after 30 seconds, so it is called here.
        manage("shell", "-c", f"from {scheduler.__module__} import scheduler; scheduler()")
        manage.start("qcluster")
        wait_until(lambda: count(manage, "ledger_transaction") == 2)
        wait_until(lambda: count(manage, "rentalfin_keptoutlook") == 2)
    assert count(manage, "django_q_schedule WHERE next_run > now()") == 1
