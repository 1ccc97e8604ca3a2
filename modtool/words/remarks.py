"""The talk that may stand beside an order: plain statements in known words, as `words_of` leaves them."""

import re

from modtool.words.courtesy import DENIAL, HEDGE, INTERJECTION, MODERATOR, PLEASANTRY, THANKS
from modtool.words.vocabulary import AHEAD, LIFE, NEWS, PLAIN, PLAY, PLAYERS, POINTING, READS, SHADES

PLAYER = "him"  # stands in for a player's name

_SAYINGS = re.compile(
    rf"\b(?:{THANKS}|{PLEASANTRY}|by the way|to be (?:honest|safe|sure)|(?:almost|nearly) forgot|here goes nothing"
    r"|(?:what an?|(?:an? )?(?:long|rough|tough|crazy|wild|good)) (?:day|night|week|mess|disaster)|still alive"
    r"|(?:decision|choice) made|last (?=scum|wolf|mafia|goon|few)|(?:im|i am) back|for a while"
    r"|hope (?:it|this) (?:works|helps|hits|pays off)|see what happens|^had an?"
    r"|as always|^(?:ye(?:s|ah)|oh no|me again)$|made up my mind|cant wait to see|want to be sure"
    r"|it took(?: so long)?"
    r"|(?:tough|hard|difficult) (?:choice|call|decision|one)|cutting it (?:so |a bit )?close|(?:caught|catching) up"
    r"|that (?:was (?:close|rough|awful|painful|unexpected)|went (?:badly|well|poorly))"
    r"|(?:keep (?:it|this)|this (?:will be|is)) (?:short|quick|brief)|hope im (?:doing this )?right(?: about this)?"
    r"|no (?:idea|clue) who|not much to go on(?: yet)?|havent been (?:posting|around|active)"
    r"|hope (?:you had a (?:good|nice|great)|your (?:day|week(?:end)?) is)"
    r"|(?:first|whole) (?:time|day|game|night)|(?:last|first) (?:second|minute)"
    r"|one down|(?:him|s?he) (?:feels|seems|is) (?:a bit )?off$"
    r"|after (?:re-?)?reading|(?:on|at) (?:my phone|mobile|work|the (?:train|bus))|gut says|makes no sense"
    r"|lets (?:try this|do this|go|hope|see(?: what happens)?)|(?:hammer|lynch|wagon|flip) was (?:awful|bad|terrible)"
    rf"|(?:want|need|like) to know(?: (?:if|whether) (?=i can trust|s?hes? |{PLAYER} |they))?|(?:sorry|poor) {PLAYER}"
    rf"|(?:dont )?like (?:how )?(?:{PLAYER}|her|his|them|s?he)|(?:obvious|likely) (?:night ?)?(?:target|kill|nk)"
    r"|(?:mafia|scum|wolves|they) (?:will|might|may) (?:go (?:after|for)|target|hit)|was wrong about(?= him))\b"
)
_ASIDES = re.compile(rf"\b(?:{INTERJECTION}|{MODERATOR}|cant believe)\b")
_NEWS = re.compile(r"\b(?:back (?:on|by|in|from)|replace me|how are you|hows it going)\b")
_AROUND_NEWS = re.compile(
    r"\b(?:(?:wont|not|cant) be|heads up|\d+(?:st|nd|rd|th|[ap]m)?)\b"
    r"|^(?:when|what|how|where)s? (?!are you|it going)(?=.*\?)|\?"
)
_LINK = re.compile(r"(?:(?:and|so|because|since|as|cause|cuz|coz|bc) )*")
# Such a clause is no statement. It may say when the order holds: "on Monday", "had he claimed".
_DEPENDENT = re.compile(
    r" *(?:on|in|at|to|for|from|with|by|about|during|until|till|next|is|are|was|were|had|has|will|can|could|did)\b"
)
_SUBJECT = re.compile(r" *(?:i|im|ive|we|weve|this|that|thats|it|its|there|theres|what|things|just|still|finally)\b")
_POINTER = re.compile(r"\b(?:its?|thats?|this|here)\b(?! (?:game|week|day|morning|evening|lynch|wagon|flip|vote))")
_WHAT_MAY_HAPPEN = re.compile(
    rf"{_LINK.pattern}(?:(?:the |a |my )?(?:{PLAYER}|s?he|everyone|{'|'.join(sorted(PLAY))}) "
    r"(?!(?:is|was|has|(?:seem|look|feel|sound|keep|say|bother|bug|ping|annoy|worrie|need)s)\b)\w+s"
    r"|(?:i|we|they) (?:die|lose|win|survive|lynch|hammer|vote|claim|flip))\b"
)
_REALISING = re.compile(
    r"\b(?:o+h+|a+h+|huh|hm+|u+h+|u+m+|damn|dang|yikes|omg|reali[sz]ed|remembered|noticed|forgot|turns out)\b"
    r"(?! (?:and|well)\b)",
    re.IGNORECASE,
)
_MISGIVING = re.compile(r"(?:its |thats )?(?:way )?too (?:risky|dangerous|scary|early)(?: for me)?")
_ADJECTIVE = re.compile(r"[a-z]{3,}(?:[^laor]y|ous|ive|ful|ish|less|iest|able|ic)")


def is_news(words: str) -> bool:
    """Whether it is everyday talk, which cannot point at a player or an order: "ill be on holiday".

    The words of a question end in " ?".
    """
    rest, news = _NEWS.subn(" ", _AROUND_NEWS.sub(" ", words))
    said = set(rest.split())
    return bool(news or said & NEWS) and said <= NEWS | PLAIN | AHEAD


def is_remark(words: str, is_apart: bool) -> bool:
    """Whether one clause is a plain statement about life, the game so far or a player.

    One that `is_apart` is over before the order begins, so it need not show what it is about. One that does show it,
    and has no "it" or "that" to point at the order, may have two unknown words if it is apart, or one in an opinion.
    """
    statement = _LINK.sub("", words, count=1)
    rest, sayings = _SAYINGS.subn(" and ", statement)
    rest = _ASIDES.sub(" ", rest)
    said, subjects = set(rest.split()), LIFE | PLAY
    known = subjects | NEWS | PLAIN | POINTING | PLAYERS
    if PLAYERS.intersection(statement.split()):
        # There is no end to what a player can be called: "cagey", "evasive".
        reads = READS | {word for word in said - known if _ADJECTIVE.fullmatch(word) and not HEDGE.search(word)}
        if said & (PLAY | reads) and not re.search(rf"\b(?:not|no) {PLAYER}\b", rest):
            said, subjects, known = set(DENIAL.sub(" ", rest).split()), subjects | reads, known | reads | SHADES
    has_subject = sayings or said & subjects or (is_apart and (_SUBJECT.match(rest) or said & (NEWS | PLAYERS)))
    first, unknown = set(rest.split()[:1]), said - known
    is_opinion, has_topic = bool(first & PLAYERS), bool(said & (subjects | NEWS))
    spare = 2 if is_apart and (is_opinion or has_topic) else int(is_opinion and has_topic)
    verbs = first | set(re.findall(r"(\w+) (?:him|her|them)\b", "" if is_apart else rest))  # as in "spare him"
    if verbs & unknown or _POINTER.search(rest) or HEDGE.search(rest) or DENIAL.search(" ".join(unknown)):
        spare = 0
    is_whole = not (_DEPENDENT.match(rest) or rest.endswith((" to", " like")))
    return is_whole and (is_news(statement) or (bool(has_subject) and len(unknown) <= spare))


def may_lead(words: str, targets: int, is_apart: bool) -> bool:
    """Whether a clause is harmless before an order with so many targets.

    In the same sentence, what happens needs no "if": "he claims, shoot Cat". A misgiving fits only a pass.
    """
    if not is_apart:
        return is_remark(words, is_apart) and not _WHAT_MAY_HAPPEN.match(words)
    return is_remark(words, is_apart) or bool(not targets and _MISGIVING.fullmatch(words))


def may_follow(words: str, targets: int, since_the_order: str) -> bool:
    """Whether a clause is harmless after an order. "Sorry, Cat!" is, but not late news: "Oh, he's the cop"."""
    if _REALISING.search(since_the_order) and (PLAYERS | PLAY).intersection(words.split()):
        return False
    return is_remark(words, is_apart=False) or (words == PLAYER and targets == 1)


def is_about_a_player(words: str) -> bool:
    """Whether a player is its subject, or the sender is. "Push Dan" may be an order."""
    return bool(re.match(rf"{_LINK.pattern}(?:{PLAYER}|i|im|ive|we|well i|poor|cant believe)\b", words))
