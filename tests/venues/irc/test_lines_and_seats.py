"""What a line may hold, how fast lines go, and who gets an empty seat."""

import re

from hypothesis import given
from hypothesis import strategies as st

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
