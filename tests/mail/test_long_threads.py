"""Looking for a post's copy costs no more in a long thread, and still finds one that was pasted."""

SEND = ("--send", "--yes")


def talk(game, posts):
    for _ in range(posts):
        game.say("Ann", "Hm.")
    game("votecount")


def requests_for_a_count(game, target):
    game.vote(target, "Bob")
    before = len(game.forum.requests)
    game("votecount", *SEND)
    return len(game.forum.requests) - before


def test_a_moderators_own_post_does_not_make_each_later_one_read_the_thread_again(game):
    game.file(phase="day")
    game.say("Mod", "Be kind, all of you.")
    talk(game, 10)
    early = requests_for_a_count(game, "Cat")
    talk(game, 200)
    assert requests_for_a_count(game, "Dan") <= early


def test_a_text_that_is_in_the_thread_with_no_receipt_is_not_posted_again(game):
    game.file(phase="day")
    game.vote("Cat", "Bob")
    game.say("Mod", game("history").stdout)
    talk(game, 40)
    game("history", *SEND)
    assert len(game.posted) == 1
