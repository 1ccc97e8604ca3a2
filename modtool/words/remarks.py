"""The talk that may stand beside an order: plain statements in known words, as `words_of` leaves them.

A word that is missing costs only a question. None may set a condition, report speech, take something back, or speak of
a plan, a mistake or a trial.
"""

import re

from modtool.words.courtesy import CHEER, DENIAL, HEDGE, INTERJECTION, MODERATOR, PLEASANTRY, THANKS
from modtool.words.endings import word_set

# Four subjects. Each of these words shows what its clause is about.
NEWS = word_set(
    "vacation away vla la trip abroad offline busy sick unwell school internet wifi wi-fi laptop computer phone "
    "access around online available weekend late deadline extension timezone zone flavor flavour story thread forum "
    "replacement birthday christmas",
    inflected="holiday travel exam work start end question",
)
LIFE = (CHEER - {"good"}) | word_set(
    "kid kids home house bed asleep awake woke slept overslept breakfast lunch dinner supper food ate coffee tea beer "
    "pub family wife husband girlfriend boyfriend mum mom dad parents children son daughter baby life irl rl job "
    "office boss college uni university homework essay thesis finals class classes train bus car traffic airport "
    "flight hotel hospital dentist gym weather snow rain storm outage battery mobile tablet headache flu fever brain "
    "tired exhausted sleepy hectic swamped stressful nervous anxious scared terrified confused lost stumped clueless "
    "curious paranoid proud relieved sad lucky unlucky intense tense brutal hilarious brilliant fantastic wonderful "
    "lovely beautiful excellent yikes oof ouch phew whew damn dang darn welp geez omg gosh sigh rip woohoo congrats "
    "write-up writeup writing modding hosting theme morning afternoon evening midnight",
    inflected="friend guest dog shift meeting lecture project party wedding concert errand chore study cook shop "
    "drive nap hurt stress enjoy appreciate laugh sweat panic",
)
PLAY = word_set(
    "scum scumteam mafia maf wolf wolves werewolf town townie townies village villager guilty innocent gut intuition "
    "elimination cop sheriff doctor doc medic quack tracker watcher vig vigilante mason goon godfather roleblocker "
    "jailkeeper seer pr vt traitor miller sk lylo mylo poe iso meta eod twilight",
    inflected="vote wagon bandwagon lynch mislynch miselim hammer flip claim counterclaim post read reread hunch "
    "feeling suspect player result",
)
# Only of a player. Of anything else they may be about the order: "that's odd", "too dangerous".
READS = word_set(
    "scummy scummier scummiest wolfy towny towniest townish evil sus suspicious suspicion shady weird odd strange "
    "clean quiet calm silent loud vocal absent inactive active useless valuable important dangerous genuine honest "
    "sincere fake forced flat vague eager keen smart sharp clever solid decent competent experienced consistent "
    "inconsistent opportunistic obvious null unreadable lurker lying liar instinct tone logic radar power asset "
    "leader enigma mystery confirmed cleared eye eyes nerves content fluff analysis reasoning attention pressure "
    "alignment weak different points weight case opinions answers defence defense entrance opening progression agenda "
    "stance stances effort activity style bold reckless careful polished awkward stiff smooth slick pure natural "
    "relaxed frustrated acts acting angry desperate transparent convincing misleading reliable fence",
    inflected="lurk push defend bus tunnel sheep dodge hedge deflect buddy pocket coast contribute lead trust "
    "distrust react townread scumread slip vibe interact argument behaviour behavior threat accuse attack argue avoid "
    "bother bug worry ping annoy help solve hunt flail contradict behave hop vanish disappear echo parrot distract "
    "discredit shade overreact backtrack stall provoke manipulate",
)
SHADES = word_set(
    "almost off probably likely maybe might may must bad awful terrible worst worse strong strongest nobody least"
)

# These say nothing by themselves.
PLAIN = word_set(
    "i im ill ive am is are was were will be been being have has had get got can could does going a an the this my "
    "your of on in at to for from with and so just fyi btw quick very really pretty quite super bit little few couple "
    "all more long limited down broken great nice love happy sorry time game day days night nights week weeks hour "
    "hours today tonight now mad crazy rough kept me v"
)
AHEAD = word_set("may might until till next tomorrow monday tuesday wednesday thursday friday saturday sunday")
PLAYERS = word_set("him he hes his she shes her they theyre theyve them their himself herself everyone")
# With these, talk that stands alone might point at an order.
POINTING = word_set(
    "it its that thats there theres here we weve us our you youre youve out up over into about by as since because "
    "cause cuz coz bc how what why who which where one two three some any something anything everything everyone "
    "everybody people both each every most much many lot lots enough way too still again also already always ever "
    "even far kind kinda sort rather fairly somewhat slightly totally completely absolutely definitely certainly "
    "clearly obviously honestly seriously barely hardly mostly mainly basically literally constantly lately recently "
    "finally suddenly quickly hopefully sadly unfortunately luckily thankfully apparently especially anyway anyways "
    "sure certain confident convinced like than under behind against between through during early earlier yesterday "
    "ago whole entire rest half top main prime biggest good better best big huge small short new real easy hard tough "
    "difficult tricky close fast slow wild interesting surprising unexpected mess disaster chaos shame pity start "
    "felt made makes making came went gone did done doing saw seen knew gave gives giving took found thought getting "
    "having head heading role team partner red green dead death s yes yeah yep man guy stuff thing things page pages "
    "minute minutes moment info information evidence reason sense case side pm message reply bet chance near "
    "notification email scene plot twist drama round phase year month worth full ready such somehow everywhere across "
    "toward towards onto id heard brought caught spent fell ran won broke",
    inflected="feel look seem sound hope guess reckon believe figure know see keep come go jump fly play need lose "
    "win die survive happen notice find learn catch finish talk surprise expect turn like love hate visit escalate "
    "remember realise realize understand agree run struggle manage",
)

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
