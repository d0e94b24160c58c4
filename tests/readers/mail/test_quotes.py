import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.samples import Folder, evidence, mail

from corpusmap_pipeline.readers.mail import quotes

HEADERS = [
    "Von: Jon Li\nGesendet: Montag\nBetreff: Weir",
    "De\xa0: Jon Li\nEnvoyé\xa0: lundi\nObjet\xa0: Weir",
    "De: Jon Li\nEnviado el: lunes\nAsunto: Weir",
    "De: Jon Li\nEnviada em: segunda\nAssunto: Weir",
    "Från: Jon Li\nSkickat: måndag\nÄmne: Weir",
    "差出人: Jon Li\n送信日時: 月曜日\n件名: Weir",
    "*From:* Jon Li\n*Sent:* Monday\n*Subject:* Weir",
    "Jon Li/MILL@MILL\n03/02/2001 09:00 AM\n\n\t To: Mira\n\t cc: \n\t Subject: Weir",
    '"Jon Li" <j@x.org> on 03/02/2001 09:00:00 AM\nTo: Mira\nSubject: Weir',
]


def said(folder: Folder, body: str, subject: str = "Re: Weir") -> str:
    return evidence(folder.record("a.eml", mail(body, Subject=subject)))


@pytest.mark.parametrize("header", HEADERS)
def test_an_earlier_message_is_evidence_only_when_forwarded(folder: Folder, header: str) -> None:
    body = f"Agreed.\n\n{header}\n\nThe weir leaks."
    assert said(folder, body) == said(folder, body, "AW: WG: Weir") == "Agreed."
    for subject in ("[EXT] WG: Weir", "Weir (fwd)", "Have a look"):
        assert said(folder, body, subject).endswith("The weir leaks.")


@pytest.mark.parametrize(
    "earlier",
    [
        "Am 02.03.2026 um 09:00 schrieb Jon Li:\n> Leaks?",
        "Le lun. 2 mars 2026, Jon Li <j@x.org> a\nécrit\xa0:\n> Leaks?",
        "El 2 mar 2026, Jon Li escribió:\n\n> Leaks?",
        "2026/3/2 Jon Li <j@x.org>\n\n> Leaks?",
        "Jon Li wrote:\n| Leaks?",
        "On 2 March 2026, Jon Li <j@x.org> wrote:\n\nLeaks?",
    ],
)
def test_an_attribution_goes_with_its_quotation(folder: Folder, earlier: str) -> None:
    assert said(folder, f"Yes, it does.\n\n{earlier}") == "Yes, it does."


@pytest.mark.parametrize(
    "body",
    [
        "Booked:\n\nFrom: Turku\nTo: Riga\nDate: 4 May\n\nJon meets you.",
        "First, the weir.\n--\nSecond, we need a new gate from Jon.",
        "Try this:\n>>> weir.level\n3",
        "Note.\n\n---------- Forwarded message ---------\nFrom: j@x.org\nDate: 4 May\n\nLeaks.",
    ],
)
def test_the_writers_own_words_stay_evidence(folder: Folder, body: str) -> None:
    assert said(folder, body) == " ".join(body.split())


def test_answers_below_an_outlook_header_are_evidence(folder: Folder) -> None:
    body = "See below.\n----- Original Message -----\nFrom: Jon\nSent: Monday\n\n> When?\nIn May."
    assert said(folder, body) == "See below. In May."


LINES = [*HEADERS, "", "words", "> q", "-- ", "Thanks,", "Jon wrote:", "Begin forwarded message:"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=12), st.sampled_from(["Re: a", "Fw: a", "Weir"]))
def test_spans_are_in_order_and_within_the_text(lines: list[str], subject: str) -> None:
    text = "\n".join(lines)
    edges = [0, *(at for span in quotes.spans(text, subject) for at in span), len(text)]
    assert edges == sorted(edges)
