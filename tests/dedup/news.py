"""Invented articles, read and grouped in memory."""

from dedup.events.grouping import group_reports
from dedup.terms.extraction import extract
from dedup.terms.record import Report, Text
from dedup.terms.window import Window

BRIDGE = [
    Text(
        "Ponte de Valdorca fecha ao trânsito após queda de pilar",
        "A ponte de Valdorca foi encerrada esta manhã depois de um pilar ter cedido, disse a "
        "autarca Irene Salgueiro. O desvio tem 32 quilómetros.",
    ),
    Text(
        "Pilar cede e obriga a encerrar a ponte de Valdorca",
        "Um pilar da ponte de Valdorca cedeu e o trânsito foi cortado. Irene Salgueiro anunciou "
        "um desvio de 32 quilómetros.",
    ),
    Text(
        "Valdorca: ponte encerrada ao trânsito por queda de um pilar",
        "A autarca Irene Salgueiro mandou encerrar a ponte depois da queda de um pilar.",
    ),
]
OTHERS = [
    Text("Orquestra de Brumal estreia sinfonia em Viena", "O maestro Abel Tordo dirige a estreia."),
    Text("Preço do azeite desce 12% no inverno", "Os lagares tiveram a maior colheita da década."),
    Text("Telescópio deteta cometa verde", "Os astrónomos vão seguir a órbita durante meses."),
]


def reports(texts, hours=None):
    hours = hours or [float(n) for n in range(len(texts))]
    return [
        Report(f"{n:03}", text.source or f"Jornal {n}", hour, True, terms)
        for n, (text, hour, terms) in enumerate(zip(texts, hours, read(texts), strict=True))
    ]


def read(texts):
    return extract([text._replace(lang=text.lang or "pt") for text in texts])


def window(texts, hours=None):
    return Window(reports(texts, hours))


def groups(texts, hours=None):
    """Each group as the positions of its texts."""
    found = {}
    for position, label in enumerate(group_reports(reports(texts, hours))):
        found.setdefault(label, []).append(position)
    return sorted(found.values())
