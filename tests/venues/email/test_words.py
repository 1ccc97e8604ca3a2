"""An e-mail is read as a person would read it, whichever program wrote it."""

from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.markup import spoken_text
from modtool.venues.email.bodies import body_of, why_it_bounced
from modtool.venues.email.envelopes import Envelope
from modtool.venues.email.own_words import as_html
from modtool.venues.email.signatures import Signer

CODE = "K7QM-4XTP-92HD"
FOOTER = f"To write to me, reply to this e-mail.\nYour code: {CODE}"
OURS = f"Hello Ann,\n\nYou are the cop. To act, write: investigate Eve\n\n{FOOTER}"
MARKED = "".join(f"> {line}\n" for line in OURS.splitlines())
IN_HTML = OURS.replace("\n", "<br>")
WROTE = "On Mon, Jan 4, 2027 at 3:00 PM Mod <mod@example.org> wrote:"
HEADERS = "From: Mod <mod@example.org>\nSent: Monday, January 4, 2027 3:00 PM\nTo: Ann\nSubject: role for Ann\n"
SIGNER = Signer(["Anneliese Bob Smith", "Ann"], ["Bob", "Cat", "Dan", "Eve"])


def read(mail):
    html = as_html(body_of(mail), FOOTER, "mod@example.org", SIGNER)
    assert CODE not in html
    return spoken_text(html)


def mail(text, subtype="plain", **how):
    made = EmailMessage()
    made.set_content(text, subtype, **how)
    return made.as_bytes()


QUOTES = [
    f"{WROTE}\n{MARKED}",
    f"On Mon, Jan 4, 2027 at 3:00 PM Mod <mod@example.org>\nwrote:\n\n{MARKED}",
    f"On Mon, 4 Jan 2027 at 15:00, Harbour Moderator <\nmod@example.org> wrote:\n\n{MARKED}",
    f"> {WROTE}\n>\n{MARKED}",
    f"Mod wrote:\n{MARKED}",
    f"Am 04.01.27 um 15:00 schrieb Mod:\n{MARKED}",
    f"Le lun. 4 janv. 2027 à 15:00, Mod <mod@example.org> a écrit :\n{MARKED}",
    f"2027年1月4日(月) 15:00 Mod <mod@example.org>:\n{MARKED}",
    f"{WROTE}\n\n{OURS}\n",
    f"{HEADERS}\n{OURS}\n",
    f"________________________________\n{HEADERS}\n{OURS}\n",
    f"-----Original Message-----\n{HEADERS}\n{OURS}\n",
    f"-------- Ursprüngliche Nachricht --------\nVon: Mod\nDatum: 04.01.27 15:00\nAn: Ann\nBetreff: x\n\n{OURS}\n",
    f"------- Original Message -------\n{WROTE}\n\n{MARKED}",
]


@pytest.mark.parametrize("quote", QUOTES)
@pytest.mark.parametrize("layout", ["{own}\n\n{quote}", "{own}\n{quote}", "{quote}\n{own}"])
def test_the_action_is_found_above_or_below_any_quote(quote, layout):
    assert read(mail(layout.format(own="investigate Dan", quote=quote))) == "investigate Dan"


@pytest.mark.parametrize(
    "html",
    [
        f'<div dir="ltr">investigate Dan</div><br><div class="gmail_quote"><div class="gmail_attr">{WROTE}</div>'
        f"<blockquote>{IN_HTML}</blockquote></div>",
        f"<html><head><title>Re: kill</title><style>p {{ margin: 0 }}</style></head><body><p>investigate&nbsp;Dan</p>"
        f'<hr><div id="divRplyFwdMsg"><b>Afzender:</b> Mod<br><b>Aan:</b> Ann</div><div>{IN_HTML}</div></body></html>',
        f'<div>investigate Dan</div><div class="yahoo_quoted"><div>{WROTE.replace("<", "&lt;")}</div>{IN_HTML}</div>',
        f'<blockquote type="cite">{IN_HTML}</blockquote><p>investigate <s>Eve</s> Dan</p>',
        '<div>investigate Dan</div><div class="gmail_signature">Anneliese<br>Kill Eve Pest Control</div>',
        '<div id="Signature"><div>investigate Dan</div><div>Sent from my iPhone</div></div>',
        '<blockquote style="margin:0 0 0 40px;border:none;padding:0px"><div>investigate Dan</div></blockquote>',
        "<div>investigate Dan</div><div><b>Gesendet:</b> Montag, 04. Januar 2027 um 17:34 Uhr<br><b>Von:</b> "
        f"mod@example.org<br><b>An:</b> ann<br><b>Betreff:</b> role</div>{IN_HTML}",
    ],
)
def test_html_only_mail(html):
    assert read(mail(html.replace("<mod@", "&lt;mod@"), "html")) == "investigate Dan"


def test_of_two_versions_the_one_that_shows_struck_words_is_read_and_an_attachment_is_not():
    made = EmailMessage()
    made.set_content("investigate Eve Dan")
    made.add_alternative('investigate <span style="text-decoration: line-through">Eve</span> Dan', "html")
    made.add_attachment("kill Eve", filename="notes.txt")
    assert read(made.as_bytes()) == "investigate Dan"


@pytest.mark.parametrize(
    "ending",
    [
        "-- \nAnneliese Smith\nKill Eve Pest Control",
        "-- \nI protect Bob's interests",
        "--\nAnneliese\n555 0100",
        "Kind regards,\nJane Doe\nAcme Ltd\n\nThis e-mail is confidential. Please\nignore it.",
        "CONFIDENTIALITY NOTICE: Do not copy this.",
        "This message is confidential.\nIf you are not its reader, you may\nnot copy it, and should tell us instead.",
        "Best,\nAnn\nHead of Sales\nwww.example.org\ntel 555 0100",
        "sent from my iphone",
        "Cheers,\nAnnie x",
        "Viele Grüße\nKatharina",
        "Yahoo Mail: Search, Organize, Conquer",
        "- Bob",
        "Sent from my iPhone",
        "Sent from Yahoo Mail for iPhone",
        "Get Outlook for Android<https://example.org/app>",
        f"My code is {CODE.lower()}.",
        f"[{CODE}]",
    ],
)
def test_a_signature_is_not_read(ending):
    assert read(mail(f"investigate Dan\n\n{ending}\n\n{WROTE}\n{MARKED}")) == "investigate Dan"


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("protect Dan\nThanks,\nBob Smith\nAcme Ltd", "protect Dan"),
        ("protect Dan\nCheers,\nAnn\n\nP.S. make that Eve", "protect Dan\nP.S. make that Eve"),
        ("protect Dan\n--\nactually, Eve\nsorry", "protect Dan\nactually, Eve\nsorry"),
        ("kill Dan\n--\nno wait, kill Eve", "kill Dan\nno wait, kill Eve"),
        ("kill Dan\n--\nor Eve if he is safe", "kill Dan\nor Eve if he is safe"),
        ("kill Dan\n-- \nAnn\nkill Eve", "kill Dan\nkill Eve"),
        ("kill Dan\n-- \nAnn\n\nignore that, I will decide later", "kill Dan\nignore that, I will decide later"),
        ("kill Dan\nSent from my iPhone - actually Cat", "kill Dan\nSent from my iPhone - actually Cat"),
        ("kill Dan\nSent from my iPhone so sorry, I want Cat", "kill Dan\nSent from my iPhone so sorry, I want Cat"),
        ("kill Dan\nThanks\nNo Action", "kill Dan\nThanks\nNo Action"),
        ("kill Dan\nThanks\nAnd Eve", "kill Dan\nThanks\nAnd Eve"),
        (f"{'So, ' * 10}I would like to investigate\nCat.", f"{'So, ' * 10}I would like to investigate Cat."),
        ("Thanks,\nprotect Dan", "Thanks,\nprotect Dan"),
        ("I protect\nBob", "I protect\nBob"),
        ("I protect:\n- Bob", "I protect:\n- Bob"),
        (f"-- \nAnn\n\n{WROTE}\n{MARKED}\nprotect Dan", "protect Dan"),
        ("> Whom?\nDan\n> Sure?\nNo, Eve", "Dan\nNo, Eve"),
        (
            "Ann: protect Bob\nDe: kill Cat\nCat: pass\nEve: pass",
            "Ann: protect Bob\nDe: kill Cat\nCat: pass\nEve: pass",
        ),
        ("--- Night one ---\nprotect Dan", "--- Night one ---\nprotect Dan"),
        ("Dan wrote:\nthat he is town. I protect Dan", "Dan wrote:\nthat he is town. I protect Dan"),
        ("<b>protect</b> Dan & Eve", "<b>protect</b> Dan & Eve"),
    ],
)
def test_nothing_that_its_writer_meant_is_lost(text, own):
    assert read(mail(text)) == own


@pytest.mark.parametrize(
    "signature",
    [
        "-- \nAnn",
        "--\nAnn",
        "Cheers,\nAnn",
        "- Ann",
        "Sent from my iPhone",
        "Regards\nAnn\nThis email is confidential.",
    ],
)
@pytest.mark.parametrize(
    "words",
    [
        "hmm no, Eve is better",
        "scrap that, go with Cat",
        "unless he is jailed, then Eve",
        "I pick Eve now",
        "Eve would be better",
        "Also can I be replaced?",
        "only if nobody else does",
    ],
)
def test_what_is_written_below_a_signature_is_read(signature, words):
    assert read(mail(f"kill Dan\n{signature}\n\n{words}")) == f"kill Dan\n{words}"


@pytest.mark.parametrize(
    ("words", "charset", "named"),
    [
        ("protect Zoë", "latin-1", "iso-8859-1"),
        ("protect “Zoë”", "cp1252", "iso-8859-1"),
        ("protect Zoë", "cp1252", "us-ascii"),
        ("protect Zoë", "utf-8", "us-ascii"),
        ("protect Zoë", "utf-8", "x-unknown"),
        ("protect Борис", "koi8-r", "koi8-r"),
        ("protect 狼", "iso-2022-jp", "iso-2022-jp"),
        ("protect 狼", "gbk", "gb2312"),
        ("protect Zoë", "utf-16", "utf-16"),
    ],
)
def test_other_character_sets(words, charset, named):
    assert read(f"Content-Type: text/plain; charset={named}\r\n\r\n".encode() + words.encode(charset)) == words


def test_a_line_that_the_program_broke_is_one_line():
    flowed = b"Content-Type: text/plain; format=flowed\r\n\r\nI will not \r\nprotect Dan\r\n-- \r\nAnn"
    assert read(flowed) == "I will not protect Dan"


@pytest.mark.parametrize(
    ("header", "is_automatic"),
    [
        ("Auto-Submitted: auto-replied", True),
        ("Auto-Submitted: no", False),
        ("Precedence: auto_reply", True),
        ("Return-Path: <>", True),
        ("Content-Type: multipart/report; report-type=disposition-notification", True),
        ("Subject: Automatic reply: role for Ann", True),
        ("Subject: =?utf-8?q?R=C3=A9ponse_automatique_:_role?=", True),
        ("Subject: Out of office next week", False),
    ],
)
def test_automatic_replies_are_known(header, is_automatic):
    assert Envelope("INBOX", 1, datetime.now(UTC), header.encode()).is_automatic == is_automatic


def test_a_delay_is_no_bounce():
    assert why_it_bounced(b"Subject: Delivery Status\r\n\r\nAction: delayed\r\nStatus: 4.4.1") is None
    assert why_it_bounced(b"Subject: Warning: message delayed 24 hours\r\n\r\nStill trying.") is None
    assert why_it_bounced(b"\r\nAction: failed\r\nDiagnostic-Code: smtp; 550 No\r\n such user") == "550 No such user"


PIECES = [
    "From: ",
    "Subject: ",
    "To: ",
    "=?utf-8?b?",
    "=?x?q?=",
    "?=",
    "(",
    "<",
    ">",
    "@",
    '"',
    "\r\n",
    "\r\n\r\n",
    ":",
]
PIECES += ["Content-Type: multipart/mixed; boundary=a", "--a", "Content-Type: text/html; charset*=", "\x00", "é", ";"]


@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=5), max_size=30).map(b"".join))
def test_no_mail_is_too_broken_to_read(data):
    envelope = Envelope("INBOX", 1, datetime.now(UTC), data)
    assert all(one.isprintable() for one in (envelope.subject, envelope.sender, envelope.shown_name))
    assert read(data).encode() is not None


def test_endless_nesting_is_refused():
    nested = "".join(f"Content-Type: multipart/mixed; boundary={n}\r\n\r\n--{n}\r\n" for n in range(5000))
    assert body_of(nested.encode()).lines == []
