import os
import signal
import threading
import time

from evals.scripted_model import calling, prose, scripted_model
from pms_sim.wire import serving
from tests.rentalfin.assistant.services import Telegram

SET_UP = """
from django.contrib.auth.models import User
from ledger import people, setup
from rentalfin.assistant import bots, contacts
workspace = setup.create_workspace(slug="main", name="Main")
setup.create_property(workspace=workspace, slug="casa", name="Casa", currency="BRL")
people.issue_login(workspace=workspace, username="maria")
bots.connect_telegram(workspace, "{token}")
print(contacts.issue_code(workspace, User.objects.get(), "en"))
"""


def until(condition):
    ends = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < ends
        time.sleep(0.05)


def test_two_pollers_and_real_workers_killed_while_the_model_thinks(manage):
    killed = threading.Event()

    def script(request):
        killed.wait(120)
        return calling("route", flow="question") if "tool_choice" in request else prose("Here I am.")

    def count(rows):
        return manage.sql.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    with serving(Telegram()) as telegram, scripted_model(script) as model:
        manage.environment |= {"RENTALFIN_TELEGRAM_API": telegram.url, "ANTHROPIC_BASE_URL": model.url}
        code = manage("shell", "-c", SET_UP.format(token=telegram.TOKEN)).split()[-1]
        telegram.updates += [telegram.event("7", code), telegram.event("7", "are you there?")]
        pollers = [manage.start("chat") for _machine in range(2)]
        manage.environment["Q_CLUSTER_NAME"] = "chat"
        workers = manage.start("qcluster")
        until(lambda: model.requests)

        telegram.updates.append(telegram.event("7", "/balance"))
        until(lambda: count("rentalfin_message WHERE text = '/balance'"))  # receiving does not wait for the model
        assert count("django_q_ormq WHERE key <> 'chat'") == 0  # and the syncs' workers have no part in it
        os.killpg(workers.pid, signal.SIGKILL)
        workers.communicate()
        killed.set()
        manage.start("qcluster")
        manage.sql.execute("UPDATE rentalfin_conversation SET due_at = now()")  # instead of waiting for it
        until(lambda: len(telegram.sent) == 3)

        assert [text.split()[0] for _address, text, _buttons in telegram.sent] == ["Hello!", "Here", "Balance"]
        assert telegram.conflicts == 0
        for poller in pollers:
            poller.terminate()
        assert [(poller.communicate(timeout=60), poller.returncode) for poller in pollers] == [(("", ""), 0)] * 2
