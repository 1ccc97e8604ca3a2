"""Everyday words that tell a vote from a sentence. They are written as `fold` leaves them."""

from modtool.words.endings import forms_of, word_set

# Before the keyword, these leave a vote a vote: "OMGUS vote: Bob", "Revote: Bob".
FILLERS = word_set(
    "i ok okay so and then now also but well fine anyway anyways alright yes yeah sure oh oops therefore thus hence "
    "hereby just re confirm confirmed random rvs omgus policy pressure serious real official final hammer "
    "self change switch ebwop edit pedit"
)
# Before the keyword, these make it talk about a vote: "Intent to vote: Bob".
HEDGES = word_set(
    "intent intend intending pre pseudo psuedo fake mock spiritual symbolic imaginary honorary would could should "
    "might may if unless not no never dont didnt doesnt wont cant why who when you your his her their please"
)
# After the keyword, these make it a heading or a request: "Vote count, please".
TOPICS = word_set("count counts counter tally history analysis record records pattern patterns tag tags")
# In a phrase that the reader refuses, these make it talk to other players.
TALK = HEDGES - {"no", "not", "please"} | TOPICS | word_set("we us lets me")
# Just before the keyword, these turn it on other players: "Can someone unvote", "Why did you vote Bob".
PLEAS = word_set("you please someone somebody anyone everyone everybody people guys dare")
FIRST_PERSON = word_set("i im id ill my me")
OTHER_PEOPLE = PLEAS - {"please"} | word_set("your we us our lets he she they his her their who why if")
# After a vote, these put it off, or make it less than a vote.
OTHER_TIMES = word_set("tomorrow tonight morning later eventually spirit")
# These start a remark after a name: "Vote: Bob because ...", "Unvote for now".
LINKS = word_set(
    "for because cause cuz since as while until till so and but again now then though anyway obviously too btw "
    "just i im ill l e"
)
CONDITIONS = word_set("if unless when tomorrow later")
# Before "said", these introduce the player's own vote: "That said, ...", "After what Cat said, ...".
NOT_REPORTING = word_set("i ive that this being enough nuff just already having all well what as like everything")
CONCLUSIONS = word_set("so therefore thus hence")
# As a target that fits no player, these show how to vote, or ask for more time.
NON_NAMES = word_set("name playername player username tag tags extension extend deadline")
LYNCH_VERBS = word_set("lynch eliminate elim execute exe exile hang banish yeet")
MOVES = forms_of("change move switch shift swap")
WITHDRAWALS = forms_of("retract withdraw rescind remove revoke cancel")
NOTHING = word_set("null none nil void blank empty clear reset")
# In a phrase without the keyword, these may cast a vote, or take one back.
CASTING = MOVES | forms_of(" ".join(LYNCH_VERBS) + " nominate accuse hammer") | word_set("vtl double")
LEAVING = WITHDRAWALS | NOTHING | forms_of("abstain undo nullify drop pull scratch") | word_set("withdrawn uv unv")
SMALL_WORDS = word_set(
    "im am ill will my that the to from for on onto back today sorry self take taking mod put goes please all x v"
)
# Boards use these as commands, so as a target none is taken for a piece of a name.
COMMAND_WORDS = NOTHING | word_set(
    "end endday eod day night nightfall dusk extend extension shorten pass cancel remove retract withdraw undo lock "
    "unlock stop hold wait random yes no lynch hammer"
)
# Beside a vote, these make it one in another poll: "Vig vote: Bob", "Vote: Bob for mayor".
POLLS = word_set("poll vig dayvig vigilante shot shoot kill nk mayor king leader captain sheriff president mvp best")
# Before a name, these make a suspicion, a read, a day action or a word to the moderator, and no vote.
OTHER_BUSINESS = word_set(
    "fos hos mfos unfos igmeoy finger suspect suspects suspicion sus read reads lean leaning scummy townie wolf "
    "village villager neutral top best worst iso meta re edit ebwop pedit ps note answer question q result results "
    "shoot shot kill daykill vig dayvig protect heal hurt investigate inspect target block track watch claim "
    "prod replace replacing replacement sub confirm request mods host gm count votecount vc tally "
    "end extend extension shorten nightfall lock unlock spoiler quote post day night up down"
)
SELF = word_set("me myself self")
# None of these is taken for a piece of a name without asking.
COMMON = (
    (LINKS - {"l", "e"})
    | HEDGES
    | CONDITIONS
    | word_set(
        "or a an the this that these those it its is was are were be been am has have had do does did will can to of "
        "on onto in at by with from off out up against me my him he she they them we us our what where how there here "
        "all any some someone somebody anyone anybody everyone everybody myself yourself whoever one scum town mafia "
        "mod stays stands today yesterday"
    )
)
