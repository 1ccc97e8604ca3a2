"""What a line may hold, how fast lines go, and who gets an empty seat."""

import re
import socket
import threading
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from modtool.venues.irc.address import channel_address
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.lines import chat_lines, plain_line
from modtool.venues.irc.members import ChannelMember, SeatClaim, SeatHolders
from modtool.venues.irc.pace import Pace


@given(st.text("a ü狼🐺\n\r\0\x01\x03\x10\u2028", max_size=600), st.integers(4, 400))
def test_lines_fit_and_hold_every_letter_and_no_control(text, room):
    lines = chat_lines(text, room)
    assert all(0 < len(line.encode()) <= room and line.isprintable() for line in lines)
    assert re.findall("[aü狼🐺]", "".join(lines)) == re.findall("[aü狼🐺]", text)


def test_colours_go_with_their_numbers():
    assert plain_line("\x02vote\x02 \x0304,12Ann\x03\x0f") == "vote Ann"


def test_a_burst_goes_at_once_and_then_lines_are_spaced_out():
    pace = Pace(2, 4)
    assert [pace.turn(100) for _ in range(6)] == [100] * 4 + [102, 104]
    assert not pace.has_room(105) and pace.has_room(106) and not pace.has_room(106, 2)
    assert [pace.turn(200) for _ in range(5)] == [200] * 4 + [202]


def holders(claims, *members):
    seating = SeatHolders(claims)
    seating.follow(members)
    return {claim.name: holder.nick for claim in claims if (holder := seating.holder(claim.name))}


def test_an_account_holds_a_seat_from_any_address_and_the_address_alone_does_not():
    claims = [SeatClaim("Ann", "Ann", "a@home", "ann")]
    assert holders(claims, ChannelMember("Ann", "a@home"), ChannelMember("Ann_", "a@home", "eve")) == {}
    assert holders(claims, ChannelMember("Phone", "b@train", "ann")) == {"Ann": "Phone"}


def test_players_who_share_an_address_need_their_own_nicks():
    claims = [SeatClaim("Ann", "Ann", "web@gate"), SeatClaim("Bob", "Bobby", "web@gate")]
    assert holders(claims, ChannelMember("Bobby", "web@gate"), ChannelMember("Eve", "web@gate")) == {"Bob": "Bobby"}


def test_a_seat_stays_with_its_connection_and_nobody_gets_two():
    ann, bob, twin = (ChannelMember(nick, "web@gate") for nick in ("Ann", "Bob", "Twin"))
    seating = SeatHolders([SeatClaim.of("Ann", ann), SeatClaim.of("Bob", bob)])
    seating.follow([ann, bob])
    ann.nick, twin.nick = "Annie", "Ann"
    seating.follow([ann, bob, twin])
    assert seating.holder("Ann") is ann and seating.seat_of(twin) is None
    ann.is_present, bob.nick = False, "Annie"
    seating.follow([bob])
    assert seating.holder("Ann") is None


def test_accounts_are_learned_in_each_way_that_a_server_tells_them():
    """ngircd has no accounts, so these lines are written from the IRCv3 specifications."""
    answers = {
        b"USER": ":s 001 Bot :Hello\r\n:s 005 Bot WHOX PREFIX=(qov)~@+ :are supported",
        b"JOIN": ":Bot!b@h JOIN #a * :Bot\r\n:s 366 Bot #a :End",
        b"WHO #a %cuhnfa": ":s 354 Bot #a a h Ann H~ ann\r\n:s 354 Bot #a b h Bob H+ 0\r\n"
        ":s 354 Bot #a e h Eve H 0\r\n:s 315 Bot #a :End",
        b"PING": ":Cat!c@h JOIN #a cat :Cat\r\n:Dan!d@h JOIN #a * :Dan\r\n:Dan!d@h ACCOUNT dan\r\n"
        "@account=eve :Eve!e@h PRIVMSG Bot :role\r\n:s PONG s :modtool",
    }

    def serve(listener):
        with listener.accept()[0] as client, client.makefile("rb") as lines:
            for line in lines:
                client.sendall("".join(f"{said}\r\n" for to, said in answers.items() if line.startswith(to)).encode())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=[listener], daemon=True).start()
        address = channel_address(f"irc://127.0.0.1:{listener.getsockname()[1]}/a")
        connection = ChannelConnection(address, "Bot", lambda: datetime.now(UTC))
        connection.open()
        connection.catch_up()
        accounts = {member.nick: member.account for member in connection.members}
        operators = [member.nick for member in connection.members if member.is_operator]
        connection.close()
    assert accounts == {"Bot": None, "Ann": "ann", "Bob": None, "Eve": "eve", "Cat": "cat", "Dan": "dan"}
    assert operators == ["Ann"]
