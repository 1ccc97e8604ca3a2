"""Words outside a vote's mark that may make it an example, a threat, a refusal or someone else's."""

import re

from modtool.votes.english import (
    COMMON,
    FILLERS,
    HEDGES,
    LINKS,
    MOVES,
    NOT_REPORTING,
    OTHER_TIMES,
    PLEAS,
    POLLS,
    WITHDRAWALS,
)
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import VoteCommand

_EARLIER_SENTENCES = re.compile(r".*(?<!e\.g)(?<!i\.e)[.!?](?:\s|$)", re.IGNORECASE)
_SHOWS_HOW = re.compile(
    r"(?i)(?:(?<!I )(?<!no )\b(?:use|using|type|typing|write|writing|format(?: is)?|syntax(?: is)?|example|such as)"
    r"|\be\.?g\b|\blike (?:so|this(?= ?:))|\bto vote,? (?:\w+ )?(?:post|put|say|do)|^(?:just )?(?:post|put)"
    r"|\b(?:do|should|can) I (?:just )?(?:use|type|write|post|put|say))"
    r"(?: (?:this|something like|the (?:words?|command|tags?)))?[\s:,.(]*$"
)
_SAYS_WHAT_IT_IS = re.compile(
    r"(?i)[\s,)<=-]*(?:(?:in order )?to (?:vote|unvote|cast)\b"
    r"|(?:is|that['’]s) (?:how|the (?:\w+ )?(?:way|format|syntax))"
    r"|\(?(?:for|as an|just an) example\W*$|(?:would|will|does|doesn['’]t|won['’]t)(?: not)? count\b)"
)
# "If I haven't already" and "if needed" are about the count, and leave the player's wish plain.
_IF = (
    r"(?:if|unless|provided|providing|assuming|(?:as|so) long as|in case|on condition)\b"
    r"(?! (?:I(?:['’]m| am| was| have| had| did)|need|nec|req|applicable|not already|that wasn|it wasn))"
)
_CONDITION_BEFORE = re.compile(rf"(?i)(?:^\W*|, |\b(?:so|but|and) ){_IF}|\b(?:otherwise|or else|tomorrow)\W*$")
_LATER = r"(?:when|once|tomorrow|later|should (?:s?he|they))\b"
_CONDITION = rf"[\s,(…–—-]*(?:\.\.\.+ ?)?(?:(?:but|only|that is,?) )*(?:{_IF}|{_LATER})"
_CONDITION_AFTER = re.compile(_CONDITION, re.IGNORECASE)
_NAME_AND_CONDITION = re.compile(rf"\s*(?:[^\s.!?,]++,? ){{1,4}}{_CONDITION}", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"(?i)\W*\b(?:(?:just |only )?(?:kidding|joking)|j/?k|never ?mind|nvm|not really|no,? wait|wait\W*$)\b|\s*/[sj]\b"
)
# A sentence that is one of these goes back on a vote, also further down.
_UNSAYS = re.compile(
    r"(?i)(?:^|[.!?,:\n])\W*(?:(?:lol|ha\w*|ok|no|nah|oh|wait|actually|hmm+|i|i['’]?m)\W+){0,2}"
    r"(?:(?:just |only )?(?:kidding|joking)|j/?k|nvm|(?:wait|actually),? no|make that \w+"
    r"|(?:scratch|ignore|disregard|cancel|strike|forget) (?:that|it)|on second thoughts?"
    r"|tak(?:e|ing) (?:that|it|this) back) ?(?:[.!,\n]|$)"
)
_POINTS_BACK = re.compile(r"(?i)\s*(?:\^+|<-+|that['’]s what|that is what)")
_MAKE_BELIEVE = re.compile(r"(?i)\b(?:fake|mock|pretend)\b(?:\W+\w+){0,2}\W*$")
_ASKS_FOR_A_WINNER = re.compile(
    r"(?i)\bwho(?:['’]s| is| has| was)(?: the| your)? (?:\w+est|most|favou?rite)\b[^.!?]*\? ?$"
)
_PURPOSE = re.compile(r"(?i)(?:\b(?:for|as|to)(?: the| our| be)? |\()(\w+)")
_NOT_NOW = re.compile(
    r"(?i)(?:\b(?:(?<!why )not|never|would|could|might|I['’]d|intent|intend|tempted|about|ready|willing)|n['’]t)"
    r"(?: going| want)?(?: to)? $"
)
_A_NEW_CLAUSE = re.compile(r"(?i)\b(?:but|so|and|then|I)\b")
_REST_OF_SENTENCE = re.compile(r"[^.!?]*\??")

_ARROW = re.compile(r">+ ?(?![_.<>])")  # not a face such as ">_<"
_OPENS_QUOTE = re.compile(r"""(?:^|[\s(:])(?:["„“«‘']|« )$|(?:^|[\s(:])["“][^\s"”][^"”]*$""")
_CLOSES_QUOTE = re.compile(r"""["”“»]|['’](?!\w)""")
_REPORTS = re.compile(
    r"\b((?:\w+ )?\w+) (?:wrote|writes|said|posted|typed)(?: (?:this|earlier|in (?:post )?#?\d+))*[:,]? ?$"
    r"|originally posted by .{1,40}$",
    re.IGNORECASE,
)
_OWNER = re.compile(
    r"(?:\b(?!(?:let|it|that|here|there|he|she|what|who)['’])\w+['’]s|\b(?:his|their|your)) $", re.IGNORECASE
)
_JUDGED = re.compile(r"\s*(?:was|wasn['’]t|looked|seemed|came)\b", re.IGNORECASE)


def is_example(command: VoteCommand) -> bool:
    said = _said_before(command)
    is_explained = command.typed and _SAYS_WHAT_IT_IS.match(command.rest)
    return bool(_SHOWS_HOW.search(said) or _MAKE_BELIEVE.search(said) or is_explained)


def has_condition(command: VoteCommand) -> bool:
    name_is_outside = command.kind == "vote" and not command.typed
    after = _NAME_AND_CONDITION if name_is_outside else _CONDITION_AFTER
    # A vote tag holds nothing but the name, whatever words that has.
    inside = not command.style.vote_tag and _NAME_AND_CONDITION.match(command.typed)
    return bool(inside or after.match(command.rest) or _CONDITION_BEFORE.search(_said_before(command)))


def is_in_another_poll(command: VoteCommand) -> bool:
    """Whether it is a vote on something else, as "Vig vote: Bob" and "Vote: Bob for mayor" are."""
    label = words_of(_said_before(command))
    purpose = _PURPOSE.search(f"{command.typed}{command.rest[:30]}") if command.kind == "vote" else None
    is_a_poll = "poll" in words_of(command.before or command.above) or bool(_ASKS_FOR_A_WINNER.search(command.before))
    beside = [*(label if len(label) <= 3 else ()), *words_of(purpose[1] if purpose else "")]
    return is_a_poll or not POLLS.isdisjoint(beside)


def is_labelled(command: VoteCommand) -> bool:
    """Whether a lone word, of whatever mark, runs straight into the keyword and so may make it another one."""
    said = _EARLIER_SENTENCES.sub("", command.before)
    label = words_of(said)
    is_lone = len(label) == 1 and said.rstrip()[-1:].isalnum() and not command.starts_line
    return is_lone and label[0] not in FILLERS | (COMMON - HEDGES) | MOVES | WITHDRAWALS | {"lets"}


def is_taken_back(command: VoteCommand) -> bool:
    after_name = " ".join(command.typed.split()[1:4])
    after = f"{command.rest}\n{command.below}"
    return bool(
        _SECOND_THOUGHT.search(after_name)
        or _SECOND_THOUGHT.match(after)
        or _UNSAYS.search(after)
        or (_POINTS_BACK.match(after) and not (OTHER_TIMES | HEDGES).isdisjoint(words_of(after)[:8]))
        or WITHDRAWALS & {*words_of(after_name)}
    )


def is_part_of_a_sentence(command: VoteCommand) -> bool:
    """Whether words outside its mark may make it a plea, a question, a plan or a memory. Reasons leave it a vote."""
    said = _EARLIER_SENTENCES.sub("", command.before)
    has_ended = command.rest_is_below or command.typed.endswith((".", "!")) or command.rest.lstrip()[:1].isupper()
    rest = "" if has_ended else _REST_OF_SENTENCE.findall(command.rest)[0]
    after = words_of(rest)
    if _NOT_NOW.search(said) or words_of(said)[:1] == ["yesterday"] or after[:2] in (["with", "me"], ["with", "us"]):
        return True
    if not (LINKS.issuperset(after[:1]) or OTHER_TIMES.isdisjoint(after[:8])):
        return True
    if command.kind == "unvote" and not (PLEAS - {"you"}).isdisjoint([*words_of(command.typed), *after][:2]):
        return True
    if command.lead or command.separator.startswith(":"):  # nobody writes a plea as "Vote: Bob"
        return False
    return rest.endswith("?") or not PLEAS.isdisjoint(words_of(_A_NEW_CLAUSE.split(said)[-1])[-4:])


def _said_before(command: VoteCommand) -> str:
    """The start of the vote's own sentence."""
    return _EARLIER_SENTENCES.sub("", command.before or command.above)


def hearsay(command: VoteCommand) -> str | None:
    """Why the command may only be talk of a vote, if it may. Standing in mid-sentence is no sign by itself."""
    before, after = command.before, f"{command.typed} {command.rest}"
    if not (before or command.above or command.rest):
        return None
    if before.rstrip().endswith("~~") and "~~" in after:
        return "it stands between tildes, so it may be struck through"
    if _ARROW.match(before) and "<" not in after:
        return 'its line starts with ">", so these may be someone else\'s words'
    if _OPENS_QUOTE.search(before) and _CLOSES_QUOTE.search(after):
        return "it is inside quotation marks, so these may be someone else's words"
    report = _REPORTS.search(before or command.above)
    reported = report is not None and NOT_REPORTING.isdisjoint(words_of(report[1] or ""))
    if reported or _OWNER.search(before) or (command.typed and _JUDGED.match(command.rest)):
        return "it may tell of someone else's vote"
    return None
