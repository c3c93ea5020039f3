import csv
import datetime as dt
import io
import os
import zipfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from beancount import loader
from beancount.core import data
from beancount.ops.validation import HARDCORE_VALIDATIONS
from django.contrib.auth.models import User
from django.db import models

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.models import Account, Category, Posting, Property, Source, Transaction
from ledger.models.base import Derived
from ledger.people import add_partner
from pms_sim.folder import FolderProperty
from pms_sim.generate import generate_world
from pms_sim.server import running
from rentalfin.desk.bookkeeping import Movement, correct, enter, void
from rentalfin.desk.screens.base import url
from rentalfin.export import workspace
from rentalfin.management.commands import export
from rentalfin.models import Token
from rentalfin.ops.secrets import seal
from rentalfin.reports.sheets import as_csv
from tests.rentalfin.accounting.conftest import own
from tests.scripted import ScriptedPms, command, report
from tests.test_architecture import OWN_MODELS


def checked(text):
    """As bean-check loads it."""
    return loader.load_string(text, extra_validations=HARDCORE_VALIDATIONS)[:2]


def assert_beancount_agrees(capfd, slug=None):
    """On every account and category, against the trial balance; and on the accounting balance."""
    options = ("--property", slug) if slug else ()
    capfd.readouterr()
    command("export", "beancount", *options)
    entries, errors = checked(text := capfd.readouterr().out)
    assert errors == []
    opened = {entry.account: entry.meta for entry in entries if isinstance(entry, data.Open)}
    theirs, accounts = Counter(), Account.objects.select_related("property").in_bulk()
    for posting in (posting for x in entries if isinstance(x, data.Transaction) for posting in x.postings):
        meta = opened[posting.account]
        account = accounts[int(meta.get("account_id") or opened[posting.account.rpartition(":")[0]]["account_id"])]
        assert posting.units.currency == account.property.currency
        theirs[account.property.slug, account.name, None if "account_id" in meta else meta["name"]] += (
            posting.units.number
        )
    names = dict(Category.objects.values_list("slug", "name"))
    ours = {
        (each, line["account"], names.get(line["category"])): Decimal(line["closing"])
        for each in ([slug] if slug else Property.objects.values_list("slug", flat=True))
        for line in report("trial_balance", "--property", each)["accounts"]
    }
    assert {key: x for key, x in theirs.items() if x} == {key: x for key, x in ours.items() if x}
    return text, ours


def assert_worksheets_tie_to_the_books(year):
    """Rent less costs, less what guests paid that the books do not show yet, is the income statement's result."""
    years = range(year - 2, year + 1)
    result = sum(Decimal(report("income_statement", "--year", each)["lines"][-1]["total"]) for each in years)
    sheets = [report("schedule_e", "--year", each) for each in years]
    on_lines = sum(Decimal(house["lines"][-1]["total"]) for sheet in sheets for house in sheet["properties"])
    left_out = sum(Decimal(row["amount"]) for sheet in sheets for row in sheet["left_out"])
    balance = report("balance")
    assert on_lines + left_out - result == Decimal(balance["confirmed"]) - Decimal(balance["accounting"])


def test_a_simulated_portfolio(db, capfd):
    with running(generate_world(seed=3, properties=2, start=dt.date(2025, 9, 1), today=dt.date(2026, 9, 1))) as server:
        command("sync", "--url", server.url)
    text, ours = assert_beancount_agrees(capfd)
    assert len(ours) > 25
    # The file's own assertions catch a cent that moves between two accounts.
    first, second = [line.split()[2] for line in text.splitlines() if " balance Expenses:" in line][-2:]
    assert len(checked(f'{text}\n2026-01-01 * ""\n  {first}  0.01 BRL\n  {second}  -0.01 BRL\n')[1]) == 2
    assert_worksheets_tie_to_the_books(2026)

    for slug in Property.objects.values_list("slug", flat=True):
        own(slug, "2025-01-01", Ana="33.3333", Bia="33.3333", Caio="33.3334")
        own(slug, "2026-03-17", Ana=71, Caio=29)

    def amounts(*partner):
        months = report("carne_leao", "--year", 2026, *partner)["months"]
        return [Decimal(amount) for month in months for amount in (month["rent"], *month["deductions"].values())]

    parts = [amounts("--partner", name) for name in ("Ana", "Bia", "Caio")]
    assert list(map(sum, zip(*parts, strict=True))) == amounts()


@pytest.mark.skipif("REFERENCE_DATA" not in os.environ, reason="needs the reference data")
def test_the_reference_data(db, capfd):
    with running([FolderProperty(Path(os.environ["REFERENCE_DATA"]))]) as server:
        command("sync", "--url", server.url)
    ours = assert_beancount_agrees(capfd, "casa-exemplo")[1]
    assert ours["casa-exemplo", "Held by the manager", None] == Decimal("44308.09")
    assert_worksheets_tie_to_the_books(2026)


def test_odd_names_corrections_and_currencies(pms, desk, capfd):
    pms.debit("2026-02-01", 10, odd := 'Gás "13 kg" \\ ; #1')
    pms.debit("2026-02-02", 20, "Piscina")
    for slug, currency in (("CASA", "USD"), ("7-海", "EUR"), ("empty", "BRL")):
        other = pms.server.properties[slug] = ScriptedPms(slug, currency)
        other.months = {} if slug == "empty" else pms.months
    command("sync", "--url", pms.server.url)
    casa, day = Property.objects.get(slug="casa"), dt.date(2026, 2, 3)
    for name in ("José", "Jose", "李"):
        add_partner(property=casa, name=name)
    halves = {each: Decimal("-1.50") for each in Category.objects.filter(slug__in=("gas", "pool"))}
    wanted = Movement(day, "two\nlines", Decimal(-3), halves, dict.fromkeys(casa.accounts.exclude(partner=None), -1))
    pk = enter(casa, wanted, Act("typed"))
    correct(Transaction.objects.get(pk=pk), wanted._replace(date=dt.date(2026, 1, 3)), Act("moved"))
    void(casa.transactions.get(description="Piscina"), Act("void"))
    text, ours = assert_beancount_agrees(capfd)
    assert ours["casa", "Expenses", "Pool"] == Decimal("1.50")
    assert odd in [entry.narration for entry in checked(text)[0] if isinstance(entry, data.Transaction)]
    assert desk.client.post(url("export_beancount")).getvalue().decode() == text
    assert {key[0] for key in assert_beancount_agrees(capfd, "CASA")[1]} == {"CASA"}


def test_the_workspace_has_every_table_and_no_secret(people, client, tmp_path):
    source = Source.objects.filter(property__slug="casa").earliest("pk")
    source.address, source.remote_id = "https://pms.example/?key=xkey", f"=1+1 {(sealed := seal('xkey'))}"
    source.save()
    source.batches.update(error="xkey was refused")
    client.force_login(people.accountant)
    archive = zipfile.ZipFile(io.BytesIO(client.post(url("export_csv")).getvalue()))
    command("export", "csv", "--output", tmp_path / "all.zip")
    files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(tmp_path / "all.zip") as written:
        assert {name: written.read(name) for name in written.namelist()} == files

    def rows(name):
        return list(csv.DictReader(io.StringIO(files[name].decode("utf-8-sig"))))

    assert (
        len([name for name in files if name.endswith(".csv")])
        == len([m for m in OWN_MODELS if m.__name__ != "Upkeep" and not issubclass(m, Derived)]) + 2
    )
    postings = Posting.objects.filter(account__property__workspace__slug="main").order_by("pk")
    assert [(int(x["id"]), Decimal(x["amount"])) for x in rows("ledger_posting.csv")] == list(
        postings.values_list("pk", "amount")
    )
    assert len(rows("history/ledger_transaction.csv")) == len(rows("ledger_transaction.csv")) == 6
    assert rows("ledger_source.csv")[0]["remote_id"] == "'=1+1 [withheld]"
    assert {"table": "ledger_source", "column": "address"} in rows("withheld.csv")
    assert [content[:10] for name, content in files.items() if name.startswith("documents/")] == [
        b"%PDF-xcasa",
        b"Data,Descr",
    ]
    everything = b"".join(files.values()).decode()
    secrets = [*User.objects.exclude(password="").values_list("password"), *Token.objects.values_list("digest")]
    assert [x for (x,) in [*secrets, ("xkey",), (sealed,), ("xsecret",), ("outsider",)] if x in everything] == []


def test_the_export_guards_text_as_the_other_sheets_do(pms):
    pms.debit("2026-02-01", 10)
    command("sync", "--url", pms.server.url)
    texts = ["=1", "\u00a0 +1", "\n@a", "\ta", "\ra", "-", "a;=1", 'a"b\\', "", " ", "\\.", "é-1"]
    for text in texts:
        Act(text).batch(Property.objects.get().workspace_id)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(workspace.workspace_zip(Property.objects.get().workspace))))
    written, expected = (
        [row["reason"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))][-len(texts) :]
        for content in (archive.read("ledger_batch.csv"), as_csv(["reason"], [[text] for text in texts]))
    )
    assert (written, sum(text.startswith("'") for text in written)) == (expected, 6)
    assert b',"a;=1",' in archive.read("ledger_batch.csv")


def test_every_kind_of_column_is_one_that_the_export_knows():
    """A new kind may be encrypted or binary. See that `rentalfin.export.workspace` treats it rightly, then add it."""
    plain = "BigAuto BigInteger Boolean Char Date DateTime Decimal Float Integer JSON PositiveBigInteger"
    plain += " PositiveInteger PositiveSmallInteger SmallInteger Slug Text Time UUID Auto Email URL"
    known = {getattr(models, f"{name}Field") for name in plain.split()}
    fields = [field for model in OWN_MODELS for field in model._meta.concrete_fields]
    exported = {type(field) for field in fields if not field.is_relation and not workspace.is_withheld(field)}
    assert {kind.__name__ for kind in exported - known} == {"MoneyField", "GeneratedField"}


def test_a_failed_export_spoils_no_file(pms, tmp_path, monkeypatch):
    pms.debit("2026-02-01", 10)
    command("sync", "--url", pms.server.url)

    def cut_short(workspace):
        yield next(workspace_zip(workspace))
        raise OSError("No space left on device")

    workspace_zip = export.workspace_zip
    monkeypatch.setattr(export, "workspace_zip", cut_short)
    (file := tmp_path / "all.zip").write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        command("export", "csv", "--output", file)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"all.zip": "earlier"}
    with pytest.raises(RentalfinError, match="not a file"):
        command("export", "csv", "--output", tmp_path)
