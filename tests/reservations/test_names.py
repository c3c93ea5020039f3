import pytest

from reservations.names import compatible, is_placeholder


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("João d'Ávila", "JOAO AVILA"),
        ("Marta de Sousa Pires", "Marta Sousa"),
        ("Marta da Sousa", "Marta dos Sousa"),
        ("Pires, Marta", "Marta Pires"),
        ("Marta P.", "Marta Pires"),
        ("Marta", "Marta Pires"),
        ("Caio Lemos Júnior", "Caio Lemos"),
    ],
)
def test_one_guest(one, other):
    assert compatible(one, other)
    assert compatible(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Marta Pires", "Marta Lemos"),
        ("Marta Pires", "Caio Pires"),
        ("Ana Pires", "Anabela Pires"),
        ("Ana Maria Pires", "Ana Paula Pires"),
        ("Caio Lemos Neto", "Caio Lemos Filho"),
        ("M. P.", "Marta Pires"),
        ("Guest Name", "Guest Name"),
        ("", "Marta Pires"),
    ],
)
def test_two_guests(one, other):
    assert not compatible(one, other)
    assert not compatible(other, one)


def test_placeholders():
    assert all(map(is_placeholder, ["", "-", "Guest Name", "HÓSPEDE", "Nome do hóspede", "N/A", "adult_1"]))
    assert not any(map(is_placeholder, ["Edgar Guest", "李明"]))
