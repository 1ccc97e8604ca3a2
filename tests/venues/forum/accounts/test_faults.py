"""What only a stand-in can be made to do: lose replies, run on a test's clock, and count requests."""

from datetime import UTC, datetime, timedelta

import pytest

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts import account_for
from modtool.venues.forum.accounts.member_account import newest_first
from modtool.venues.venue import BoxFull, CannotTell, InboxRow, NotSent, SessionExpired, TooSoon
from tests.venues.forum.stand_in_forum import Response
from tests.venues.forum.stand_ins import STAND_INS

WRITE_THEIR_TIMES = ["phpbb", "smf", "mybb"]


def on(*engines):
    return pytest.mark.parametrize("forum", engines, indirect=True)


class Clock:
    time = datetime(2026, 3, 29, 0, 30, 20, tzinfo=UTC)  # Europe's clocks go forward in half an hour

    def __call__(self):
        return self.time

    def wait(self, **length):
        self.time += timedelta(**length)


@pytest.fixture(params=STAND_INS)
def forum(request):
    with STAND_INS[request.param]("Mod", "Ann", "Bob", now=Clock()) as forum:
        forum.thread = forum.start_thread("Mod")
        forum.reply("Ann", forum.thread, "Hello.")
        yield forum


def requests_for(forum, action):
    before = len(forum.requests)
    action()
    return len(forum.requests) - before


@pytest.mark.parametrize(("after", "status"), [(False, None), (True, None), (True, 502)])
def test_whichever_reply_is_lost_the_forum_tells_what_arrived(forum, after, status):
    account = forum.log_in("Mod")
    ann = account.find_member("Ann", None)
    account.send_pm(ann, "Welcome", "Glad to have you.")
    for nth in range(1, requests_for(forum, lambda: account.send_pm(ann, "Rules", "Be kind.")) + 1):
        subject, body = f"PM {nth}", "You are the cop."
        forum.fail(nth, after=after, status=status)
        with pytest.raises(ModtoolError) as failure:
            account.send_pm(ann, subject, body)
        assert not isinstance(failure.value, NotSent)
        arrived = [pm for pm in forum.pms("Ann") if pm.subject == subject]
        copy = account_for(forum.url, forum.now).find_pm(ann, subject, body, forum.now(), ())
        assert len(arrived) == bool(copy)


def folders(forum):
    """Discourse lists PMs to oneself and archived ones apart from the inbox."""
    return 3 if isinstance(forum, STAND_INS["discourse"]) else 1


def test_a_pm_costs_at_most_six_requests_and_a_look_at_the_inbox_one_for_each_folder(forum):
    account = forum.log_in("Mod")
    forum.send_pm("Bob", "Mod", "Night 1", "Kill: Ann")

    def one_pm():
        ann = account.find_member("Ann", forum.thread)
        account.send_pm(ann, "Your role", "You are the cop.")
        forum.deliver("Ann")
        assert account.find_pm(ann, "Your role", "You are the cop.", forum.now(), ())

    assert requests_for(forum, one_pm) <= 6
    assert requests_for(forum, lambda: list(account_for(forum.url, forum.now).inbox())) == folders(forum)


@on("discourse", "xenforo")
def test_an_untried_engine_reads_back_a_test_to_the_account_itself(forum):
    account, forum.writes_to_itself = forum.log_in("Mod"), True
    itself = account.find_member("Mod", None)
    account.send_pm(itself, "A test", "Nothing more than a test.")
    assert account.find_pm(itself, "A test", "Nothing more than a test.", forum.now(), ())


def test_a_post_is_found_pages_back_but_not_from_an_earlier_day(forum):
    account, since = forum.log_in("Mod"), forum.now()
    account.reply(forum.thread, "Day 1 begins.")
    for number in range(45):
        forum.reply("Bob", forum.thread, "Day 1 begins." if number == 40 else "Chatter.")
    assert (copy := account.find_post(forum.thread, "Day 1 begins.", since, ()))
    assert account.find_post(forum.thread, "Day 1 begins.", since, [copy.link]) is None
    forum.now.wait(days=1)
    assert account.find_post(forum.thread, "Day 1 begins.", forum.now(), ()) is None


def test_a_pm_is_found_although_this_computers_clock_is_ahead(forum):
    forum.log_in("Mod")
    ahead = forum.now() + timedelta(hours=3)
    account = account_for(forum.url, lambda: ahead)
    forum.send_pm("Mod", "Ann", "Your role", "You are the cop.")
    assert account.find_pm(account.find_member("Ann", None), "Your role", "You are the cop.", ahead, ())


def test_a_filtered_word_is_never_taken_for_a_pm_that_did_not_arrive(forum):
    account = forum.log_in("Mod")
    forum.send_pm("Mod", "Ann", "Your role", "You are the **** and may shoot once a night.")
    with pytest.raises(CannotTell, match="much like"):
        ann = account.find_member("Ann", None)
        account.find_pm(ann, "Your role", "You are the vigilante and may shoot once a night.", forum.now(), ())


@on("phpbb")
def test_half_a_list_is_no_proof(forum):
    account = forum.log_in("Mod")
    ann = account.find_member("Ann", None)
    forum.send_pm("Mod", "Ann", "Your role", "You are the cop.")
    forum.on_request = lambda request: Response(forum.answer(request).text.partition("<li")[0])
    with pytest.raises(ModtoolError, match="cut short"):
        account.find_pm(ann, "Your role", "You are the cop.", forum.now(), ())


@on("smf", "mybb", "discourse", "xenforo")
def test_the_flood_limit_says_how_long_to_wait(forum):
    forum.flood_seconds = 15
    account = forum.log_in("Mod")
    ann = account.find_member("Ann", None)
    account.send_pm(ann, "One", "The first.")
    with pytest.raises(TooSoon) as refusal:
        account.send_pm(ann, "Two", "The second.")
    forum.now.wait(seconds=refusal.value.seconds)
    account.send_pm(ann, "Two", "The second.")
    assert [pm.subject for pm in forum.pms("Ann")] == ["One", "Two"]


def test_a_queued_post_is_never_called_published_or_lost(forum):
    account, thread = forum.log_in("Mod"), forum.start_thread("Ann", is_moderated=True)
    copy = account.reply(thread, "Day 1 begins.") or account.find_post(thread, "Day 1 begins.", forum.now(), ())
    assert copy.is_queued
    if account.engine == "mybb":
        with pytest.raises(CannotTell, match="staff"):
            account.find_post(thread, "Day 1 begins.", forum.now(), ())
    else:
        assert account.find_post(thread, "Day 1 begins.", forum.now(), ()).is_queued


def test_a_locked_thread_and_an_ended_session_are_plain_refusals(forum):
    account = forum.log_in("Mod")
    with pytest.raises(NotSent, match=r"locked|closed"):
        account.reply(forum.start_thread("Ann", is_locked=True), "Day 1 begins.")
    forum.expire_sessions()
    with pytest.raises(SessionExpired) as refusal:
        account.reply(forum.thread, "Day 1 begins.")
    assert refusal.value.fixes[0].job == "login"
    with pytest.raises(SessionExpired):
        list(account.inbox())


def test_the_inbox_is_listed_page_by_page_and_nothing_is_opened(forum):
    account = forum.log_in("Mod")
    for number in range(30):
        forum.now.wait(minutes=1)
        forum.send_pm("Ann", "Mod", f"No. {number} » <b>", "Kill: Bob")
    assert requests_for(forum, lambda: next(account.inbox())) == folders(forum)
    assert [row.subject for row in account.inbox()] == [f"No. {number} » <b>" for number in reversed(range(30))]
    assert not any(pm.is_read for pm in forum.pms("Mod"))


@on(*WRITE_THEIR_TIMES)
@pytest.mark.parametrize(
    ("zone", "date_format"),
    [("Asia/Kathmandu", None), ("America/St_Johns", "%d-%m-%Y, %H:%M"), ("Pacific/Kiritimati", "%m-%d-%Y, %I:%M %p")],
)
def test_times_are_read_in_the_members_zone_and_format(forum, zone, date_format):
    forum.users["Mod"].zone, forum.users["Mod"].date_format = zone, date_format
    forum.now.time = datetime(2026, 5, 4, 12, 0, 20, tzinfo=UTC)
    account = forum.log_in("Mod")
    pm = forum.send_pm("Ann", "Mod", "Night 1", "Kill: Bob")
    forum.now.wait(days=3)
    [row] = account.inbox()
    assert (row.time, row.time_slack) == (pm.time.replace(second=0), timedelta(seconds=59))


@on("phpbb", "smf")
def test_times_hold_when_the_clocks_change(forum):
    forum.users["Mod"].zone = "Europe/Berlin"
    account = forum.log_in("Mod")
    winter = forum.send_pm("Ann", "Mod", "Before spring", "Kill: Bob")
    forum.now.time = datetime(2026, 10, 25, 1, 30, tzinfo=UTC)
    forum.send_pm("Ann", "Mod", "In the hour that repeats", "Kill: Bob")
    forum.now.time = datetime(2026, 10, 25, 1, 40, tzinfo=UTC)
    repeated, earlier = account.inbox()
    assert earlier.time == winter.time.replace(second=0)
    assert (repeated.time.hour, repeated.time_slack) == (0, timedelta(hours=1, seconds=59))


@on("phpbb")
def test_edited_and_withdrawn_pms_in_a_full_inbox(forum):
    forum.box_size = 2
    account = forum.log_in("Mod")
    first, second = (forum.send_pm("Ann", "Mod", "Night 1", "Kill: Bob") for _ in range(2))
    forum.edit_pm(first, "Kill: Ann")
    forum.withdraw_pm(second)
    withdrawn, edited = map(account.open_pm, account.inbox())
    assert (withdrawn, edited.html, edited.is_edited, account.inbox_room()) == (None, "Kill: Ann", True, 0)


@on("smf", "mybb")
def test_a_full_box_is_named(forum):
    forum.box_size = 2
    account = forum.log_in("Mod")
    for _ in range(2):
        forum.send_pm("Bob", "Ann", "Hello", "Hello.")
    with pytest.raises(BoxFull, match="recipient"):
        account.send_pm(account.find_member("Ann", None), "Your role", "You are the cop.")


@on("mybb")
def test_mybb_is_sent_no_pm_of_which_it_would_keep_no_copy(forum):
    forum.box_size = 1
    forum.send_pm("Bob", "Mod", "Hello", "Hello.")
    account = forum.log_in("Mod")
    with pytest.raises(BoxFull, match="Mod"):
        account.send_pm(account.find_member("Ann", None), "Your role", "You are the cop.")
    assert forum.pms("Ann") == []


@on("mybb")
def test_mybb_takes_a_text_that_is_meant_to_go_again(forum):
    account, links = forum.log_in("Mod"), []
    message = (account.find_member("Ann", None), "Re: " + "a long subject " * 5 + "ends", "Understood.")
    for _ in range(3):
        forum.now.wait(seconds=90)
        assert account.find_pm(*message, forum.now(), links) is None
        account.send_pm(*message)
        after_a_crash = account_for(forum.url, forum.now).find_pm(*message, forum.now(), links)
        assert after_a_crash == account.find_pm(*message, forum.now(), links)
        links.append(after_a_crash.link)
        account.reply(forum.thread, "No votes yet.")
        forum.reply("Bob", forum.thread, "Chatter.")
    assert [pm.body for pm in forum.pms("Ann")] == ["Understood."] * 3
    assert [post.source for post in forum.posts(forum.thread)].count("No votes yet.") == 3


@on("phpbb")
def test_a_word_that_the_forums_filter_replaces(forum):
    account = forum.log_in("Mod")
    message = (account.find_member("Ann", None), "Hell Mafia: role for Ann", "Welcome to Hell Mafia. You are the cop.")
    account.send_pm(*message)
    [pm] = forum.all_pms
    pm.subject, filtered = pm.subject.replace("Hell", "heck"), pm.body.replace("Hell", "heck")
    pm.body = filtered.replace("cop", "goon")
    with pytest.raises(CannotTell):
        account.find_pm(*message, forum.now(), ())
    pm.body = filtered
    assert account.find_pm(*message, forum.now(), ())
    with pytest.raises(CannotTell):  # after a crash, it may be the PM of a game of that name
        account_for(forum.url, forum.now).find_pm(*message, forum.now(), ())


@on("xenforo", "discourse")
def test_a_member_who_hides_their_profile(forum):
    account, forum.users["Ann"].hides_profile = forum.log_in("Mod"), True
    ann = account.find_member("Ann", forum.thread)
    forum.rename("Ann", "Annika")
    account.send_pm(account.find_again(ann, forum.thread), "Your role", "You are the cop.")
    assert len(forum.pms("Annika")) == 1


def test_a_name_that_changes_hands_between_two_pms(forum):
    account = forum.log_in("Mod")
    ann = account.find_member("Ann", None)
    account.send_pm(ann, "Your role", "You are the cop.")
    forum.rename("Ann", "Annika")
    forum.add_member("Ann")
    account.send_pm(ann, "Night 1", "Bob is town.")
    assert (len(forum.pms("Annika")), forum.pms("Ann")) == (2, [])
    for sender in ("Annika", "Ann"):
        forum.now.wait(minutes=1)
        forum.send_pm(sender, "Mod", "Hello", "Hello.")
    assert [row.sender_id for row in account.inbox()] == [str(forum.users["Ann"].id), ann.id]


def test_an_account_that_is_renamed_still_finds_what_it_sends(forum):
    account = forum.log_in("Mod")
    forum.rename("Mod", "Warden")
    message = (account.find_member("Ann", None), "Your role", "You are the cop.")
    account.send_pm(*message)
    account.reply(forum.thread, "Day 1 begins.")
    account = account_for(forum.url, forum.now)
    assert account.find_pm(*message, forum.now(), ()) and account.find_post(
        forum.thread, "Day 1 begins.", forum.now(), ()
    )


@on("phpbb", "smf")
def test_a_pm_in_the_hour_that_autumn_repeats_may_be_from_either(forum):
    forum.users["Mod"].zone = "America/New_York"
    forum.now.time = start = datetime(2025, 11, 2, 5, 40, tzinfo=UTC)  # 1:40 in summer time
    account = forum.log_in("Mod")
    for _ in range(3):
        forum.send_pm("Ann", "Mod", "Night 1", "kill Bob")
        forum.now.wait(minutes=45)
    for row, pm in zip(account.inbox(), reversed(forum.all_pms), strict=True):
        assert row.time <= pm.time <= row.time + row.time_slack
        assert (row.time_slack >= timedelta(hours=1)) == (pm.time < start + timedelta(minutes=80))


@on("mybb")
def test_a_reply_joined_to_an_older_post_is_found(forum):
    account = forum.log_in("Mod")
    account.reply(forum.thread, "Day 1 ends.")
    earlier = account.find_post(forum.thread, "Day 1 ends.", forum.now(), ())
    forum.now.wait(minutes=40)
    account.reply(forum.thread, "Night falls.[hr]Send your actions.")
    assert len(forum.posts(forum.thread)) == 3
    assert account.find_post(forum.thread, "Night falls.[hr]Send your actions.", forum.now(), [earlier.link])


@on("mybb")
def test_a_reply_joined_with_the_boards_own_separator_is_not_called_lost(forum):
    forum.separator = "* * *"
    account = forum.log_in("Ann")
    forum.now.wait(minutes=40)
    account.reply(forum.thread, "Night falls.")
    with pytest.raises(CannotTell, match="joined"):
        account.find_post(forum.thread, "Night falls.", forum.now(), ())


@on("mybb")
def test_a_name_too_short_for_the_search_is_found_in_the_thread(forum):
    user = forum.add_member("Q")
    forum.reply("Q", forum.thread, "/in")
    assert forum.log_in("Mod").find_member("Q", forum.thread).id == str(user.id)


@on("smf")
def test_smf_with_a_members_own_layouts(forum):
    forum.shows_newest_first = forum.shows_conversations = True
    account = forum.log_in("Mod")
    forum.now.wait(days=1)
    for _ in range(8):
        forum.reply("Bob", forum.thread, "Chatter.")
    account.reply(forum.thread, "Day 2 begins.")
    assert account.find_post(forum.thread, "Day 2 begins.", forum.now(), ())
    with pytest.raises(ModtoolError, match="All at once"):
        list(account.inbox())


def test_conversations_give_their_messages_newest_first_and_only_when_needed():
    start, asked = datetime(2026, 1, 1, tzinfo=UTC), []

    def conversation(*hours):
        rows = [InboxRow(str(hour), "Ann", "", start + timedelta(hours=hour), timedelta(0)) for hour in hours]
        return rows[-1].time, lambda: asked.append(hours) or rows

    rows = newest_first([conversation(1, 6, 9), conversation(2, 7), conversation(3)])
    assert (next(rows).id, len(asked)) == ("9", 1)
    assert [row.id for row in rows] == ["7", "6", "3", "2", "1"]


@on("discourse")
def test_past_the_days_new_pms_a_text_goes_into_the_players_own_pm_of_that_game(forum):
    account, forum.pms_a_day = forum.log_in("Mod"), 2
    ann, bob = (account.find_member(name, None) for name in ("Ann", "Bob"))
    account.send_pm(ann, "Quay: role for Ann", "You are the cop.")
    account.send_pm(bob, "Quay: role for Bob", "You are the goon.")
    anns, bobs = forum.all_pms
    forum.now.wait(hours=2)
    result = (ann, "Quay: night 1 for Ann", "Bob is not town.")
    assert account.find_pm(*result, forum.now(), ()) is None
    account.send_pm(*result)
    assert account.find_pm(*result, forum.now(), ()) and "not town" in forum.pm_replies[anns.id][0]["raw"]

    forum.invited[bobs.id].append("Ann")
    for to, subject in ((bob, "Quay: night 1 for Bob"), (ann, "Harbour: role for Ann")):
        with pytest.raises(TooSoon):
            account.send_pm(to, subject, "A secret.")
    assert (len(forum.pm_replies[anns.id]), forum.pm_replies[bobs.id]) == (1, [])


@on("mybb")
@pytest.mark.parametrize("subject", ["Night 1", "A long subject " * 5 + "ends here"])
def test_any_number_of_repeats_in_one_second_go_once_each(forum, subject):
    account, links = forum.log_in("Mod"), []
    ann = account.find_member("Ann", forum.thread)
    for sent in range(1, 5):
        account.send_pm(ann, subject, "Understood.")
        links.append(account.find_pm(ann, subject, "Understood.", forum.now(), links).link)
        assert len(forum.pms("Ann")) == len(set(links)) == sent
