"""Invented names, and the ways that managers word things."""

from fractions import Fraction
from typing import Literal, NamedTuple

FIRST_NAMES = (
    "Abílio Adélia Amâncio Anália Baltazar Berenice Bráulio Cândida Casimiro Célia Dácio Dulce Edmundo Elvira "
    "Eusébio Fabíola Firmino Gaspar Glória Hélio Hortênsia Inácio Iolanda Jacinto Jandira Lázaro Lívia Marçal "
    "Mônica Nestor Noêmia Olavo Otília Plínio Priscila Quirino Raquel Rômulo Sálvio Selma Tadeu Telma Ulisses "
    "Úrsula Valdemar Vânia Xavier Zélia Agnes Bruce Colin Doris Esteban Ximena Rocío Joaquín"
).split()
MIDDLE_NAMES = ("Augusto Beatriz César Daniela Estêvão Flora Gabriel Helena Isabel Júlio Lúcia Miguel").split()
SURNAMES = (
    "Abrantes Alcântara Amorim Antunes Bandeira Bragança Bulhões Camargo Carneiro Cordeiro Damásio Dantas Espínola "
    "Fagundes Figueiró Fontoura Galvão Gouveia Guedes Henriques Irigoyen Jardim Junqueira Lamounier Lousada Macedo "
    "Maranhão Meireles Nóbrega Nogueira Orsini Padilha Peçanha Quaresma Queirós Rangel Resende Sampaio Serrão Teles "
    "Trindade Ulhoa Valadão Veloso Wanderley Zagallo Ashby Whitlock Núñez Ibáñez"
).split()
PARTICLES = ["", "", "", "de ", "da ", "dos "]
PLACEHOLDERS = ["Guest Name", "Hóspede", ""]
HOUSES = ["Casa", "Vila", "Chalé", "Sítio", "Refúgio"]
PLACES = "Maresia Aroeira Jangada Ipê Farol Restinga Caju Sabiá Duna Coral Araçá".split()
CHANNELS = ["direto", "direto", "site", "airbnb", "booking"]

PAYOUT_WORDINGS = [
    "Repasse reserva {code} parc. {number}",
    "Repasse reserva {code} parc. {number}",
    "Repasse {code} ({number}ª parcela)",
    "Hospedagem ref. reserva {code} - parcela {number}",
]

# Days before check-in, or at booking, or not agreed.
Due = int | Literal["booking"] | None


class Terms(NamedTuple):
    wordings: list[str]  # {date} is the last due date
    parts: list[tuple[Fraction, Due]]


def _percent(*parts: tuple[int, Due]) -> list[tuple[Fraction, Due]]:
    return [(Fraction(share, 100), due) for share, due in parts]


TERMS = [
    Terms([""], _percent((50, "booking"), (50, None))),
    Terms(
        [
            "Pago integralmente na reserva",
            "100% à vista no pix",
            "Paid in full at booking",
            "pago total al reservar",
        ],
        _percent((100, "booking")),
    ),
    Terms(
        [
            "Sinal de 30% e o restante na chegada",
            "30/70, saldo no check-in",
            "30% deposit, balance on arrival",
            "30% al reservar y el resto a la llegada",
        ],
        _percent((30, "booking"), (70, 0)),
    ),
    Terms(
        [
            "metade agora, metade 15 dias antes",
            "50% sinal + 50% 15d antes do checkin",
            "Half now, half 15 days before arrival",
            "mitad al reservar, mitad 15 días antes",
        ],
        _percent((50, "booking"), (50, 15)),
    ),
    Terms(
        ["Entrada de 40%, restante até {date}", "40% no ato; saldo vence em {date}"],
        _percent((40, "booking"), (60, 30)),
    ),
    Terms(
        [
            "25% na reserva, 25% 30 dias antes e 50% uma semana antes",
            "25% sinal / 25% 30d antes / 50% 7d antes",
        ],
        _percent((25, "booking"), (25, 30), (50, 7)),
    ),
    Terms(
        [
            "3 parcelas iguais: na reserva, 45 dias antes e 10 dias antes",
            "1/3 no ato, 1/3 45d antes, 1/3 10d antes",
        ],
        [(Fraction(1, 3), "booking"), (Fraction(1, 3), 45), (Fraction(1, 3), 10)],
    ),
    Terms(
        [
            "Casal com bebê, pediu berço. 20% de sinal, resto 2 semanas antes",
            "20% upfront, the rest two weeks before",
        ],
        _percent((20, "booking"), (80, 14)),
    ),
]

# Category, wordings, and the usual range in whole currency units.
OCCASIONAL_BILLS = [
    (
        "hospitality",
        ["Kit de boas-vindas", "Café da manhã dos hóspedes", "Amenities", "Flores recepção"],
        90,
        240,
    ),
    ("pool", ["Cloro 10 kg", "Produtos da piscina", "Algicida"], 110, 220),
    ("gas", ["Gás P45", "Troca do botijão"], 420, 520),
    (
        "maintenance",
        ["Conserto da fechadura", "Reparo no telhado", "Manutenção do portão", "Encanador"],
        150,
        850,
    ),
    (
        "supplies",
        ["Material de limpeza", "Lâmpadas da varanda", "Toalhas de rosto", "Papel higiênico"],
        60,
        300,
    ),
    ("staff", ["Diarista fim de semana", "Faxina extra"], 180, 480),
]
VAGUE_BILLS = ["Diversos", "Compra no centro", "PIX enviado"]
