"""A mailbox for the venues' contract. Its members read and write with a mail program, and its thread is in memory."""

from datetime import timedelta
from email.utils import parsedate_to_datetime
from html import escape

from modtool.settings import rules_for
from modtool.venues.email.kept import MailboxLogin
from modtool.venues.email.senders import Correspondents
from modtool.venues.email.venue import MailboxVenue
from modtool.venues.venue import InboxRow, PmText
from tests.venues.email.servers import PASSWORD, text_of
from tests.venues.in_memory import Board, MemoryVenue

FOOTER = "Your code: "


class MailTable:
    thread, user, rules = "the-board", "Mod", rules_for(messages_by="email")

    def __init__(self, servers, names, now):
        self.now, self.people = now, {name: servers.person(name) for name in ("Mod", *names)}
        self.board = Board(list(self.people), now)
        self.board.post("Mod", "Welcome.")
        self.login = MailboxLogin(self.people["Mod"].address, servers.url("imap"), servers.url("smtp"), 0, "secret")
        self.login.hold_password(PASSWORD)

    def seat(self, name):
        account = MemoryVenue(self.board, name)
        if name != self.user:
            return MailProgram(self.people[name], account)
        addresses = {name: person.address for name, person in self.people.items()}
        game = Correspondents(addresses, ["Mod"], "", "", lambda code: FOOTER + code)
        return MailboxVenue(self.login, "key", name, lambda: game, self.now, account)

    def write_to(self, venue, sender, text):
        person = self.people[sender]
        person.writes(self.people["Mod"], "Hello", f"{text}\n{venue.codes.of(sender, person.address)}")

    def last_pm_to(self, name):
        return text_of(self.people[name].waits_for(FOOTER)).partition(FOOTER)[0]


class MailProgram:
    def __init__(self, person, account):
        self.person, self.for_threads = person, account

    def inbox(self):
        self.person.waits_for(FOOTER)
        for place, mail in reversed(list(enumerate(self.person.mail))):
            yield InboxRow(str(place), "Mod", mail["Subject"], parsedate_to_datetime(mail["Date"]), timedelta(0))

    def open_pm(self, row):
        return PmText(escape(text_of(self.person.mail[int(row.id)])))
