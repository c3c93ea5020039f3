import pytest

from rentalfin.api.local import read_operations

PATHS = [f"/api/v1{operation.path}" for operation in read_operations().values() if operation.parameters]


@pytest.mark.parametrize("path", PATHS)
def test_only_people_of_the_workspace_get_an_answer(client, people, path):
    assert client.get(path, headers={"operator-scope": "main"}).status_code == 401
    client.force_login(people.stranger)
    assert client.get(path).status_code == 401
    client.force_login(people.accountant)
    assert "secret" not in client.get(path).text.lower()
    assert client.get(path, {"property": "secret"}).status_code == 404
    assert client.get(path, {"property": "casa"}).status_code == 200
    client.force_login(people.partner)
    assert "chale" not in client.get(path).text
    assert client.get(path, {"property": "chale"}).status_code == 404


def test_each_person_gets_their_own_balance(client, people):
    found = []
    for user in (people.accountant, people.partner, people.outsider):
        client.force_login(user)
        found.append(client.get("/api/v1/balance").json()["accounting"])
    assert found == ["-705.00", "295.00", "-77.00"]
