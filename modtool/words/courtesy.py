"""Greetings, thanks, good wishes and hedges, for every reader of players' words.

Each pattern is a group in lower case, and matches with or without its apostrophes.
"""

import re

from modtool.words.endings import word_set

MODERATOR = r"(?:mods?|moderator|host|gm|narrator|boss)"
HELLO = (
    r"(?:(?:hi+|hiya|hello|hey+|heya|yo|howdy|dear|greetings|welcome(?: back)?|(?:good )?(?:morning|evening|afternoon))"
    r"(?: there| again| all| everyone)?)"
)
PLEASE = r"(?:(?:pretty )?please|pl[sz]|kindly)"
INTERJECTION = r"(?:ok(?:ay)?|k|alright|all right|right|well|oh|ah|ooh|lol|lmao|ha(?:ha)+|hehe)"
FILLER = rf"(?:{INTERJECTION}|so|and|um+|uh+|hm+|ugh|eh|anyway|then|now|just|fine)"
FACE = r"(?<!\S)(?::[a-z_]{2,20}:|>?[:;=8]-?[()dpo3/|]|xd|<3|\^_*\^|\\o/)(?!\w)"

_THIS_GAME = r"(?:it|this(?: one)?|(?:the|this) (?:game|setup|theme|flavou?r|story|role))"
_FAVOUR = (
    r"(?:hosting|running|modding|moderating|doing|organi[sz]ing|asking|checking|confirming|waiting|understanding"
    rf"|letting me know|having me|everything)(?: {_THIS_GAME})?|(?:all )?(?:the|this|that|your|my|an?)"
    r"(?: (?:quick|fast|hard|great|fun))?(?: (?:game|role(?: pm)?|pm|message|results?|reply|answer|reminder|prod|update"
    r"|info|heads.up|help|work|time|patience|effort|invite|extension|clarification|confirmation))?"
)
THANKS = (
    r"(?:(?:many )?(?:thanks?(?: you| u)?|thx|thnx|tyvm|ty|tia|ta|cheers)"
    rf"(?: (?:so|very) much| a lot| a bunch| again| in advance)?(?: for (?:{_FAVOUR}))?)"
)
PLEASANTRY = (
    r"(?:(?:(?:best|kind|warm) )?regards|best wishes|gl(?:hf)?|gg|fingers crossed|wish me luck|sleep well"
    r"|good ?luck(?: (?:to )?(?:all|everyone)| with the modding)?|no (?:problem|worries)|much appreciated"
    r"|(?:see (?:you|ya)|cya)(?: all)?(?: soon| in the (?:game|morning)| at dawn| on (?:day (?:1|one)|the other side))?"
    r"|have fun|(?:have a (?:good|nice|great|lovely)|enjoy (?:your|the)) (?:one|day|evening|night|week(?:end)?)"
    r"|happy (?:new year|holidays)"
    r"|(?:i )?hope (?:you(?:'?re| are)|all is|all'?s) (?:doing |feeling )?(?:well|ok|better)"
    r"|(?:(?:i'?m )?(?:so )?sorry|apologies) (?:(?:if )?(?:this is|it'?s|i'?m) (?:so |a bit )?late|(?:for|about) "
    r"(?:(?:all )?the |being |my )(?:so )?(?:delay|wait|late(?:ness)?|slow|spam|trouble|hassle|confusion|absence|quiet)"
    r"(?: reply| pm| message| action)?|to (?:keep you waiting|bother you))"
    r"|(?:this is )?(?:a |such a )?(?:great|fun|nice|good|awesome) (?:game|setup|flavou?r|role)"
    rf"(?: so far)?|(?:i'?m )?(?:really )?(?:lov(?:e|ing)|enjoying) {_THIS_GAME}(?: so far)?"
    r"|looking forward to (?:it|this|(?:the|my) results?)|sent from my \w+(?: using \w+)?)"
)
# These close a PM. Beside a sign-up they might say more.
CLOSING = (
    r"(?:best|sincerely|yours|bye|(?:see you |see ya |cya )?later|see (?:you|ya)(?: all)? tomorrow|xx*|xoxo|p\.?s"
    r"|(?:good ?|nighty? )?night(?: all| everyone)?|(?:i'?m )?(?:so )?sorry|apologies|here goes|that'?s (?:all|it)"
    r"|(?:i )?hope (?:(?:this is|it'?s|i'?m) not too late|(?:this|that) (?:works|is ok(?:ay)?))"
    r"|(?:this|the) game is (?:a blast|(?:so |really )?(?:great|fun))|great|cool|perfect|awesome|nice|sounds good"
    r"|(?:please )?let me know (?:if (?:that|this)(?:'s| is| works)(?: ok(?:ay)?| fine| clear)?|(?:the|my) result))"
)
CHEER = word_set(
    "yay wow woo woot hype hyped excited exciting glad happy love loving good great nice cool awesome perfect amazing "
    "interesting fun luck"
)

# No list of these is whole, so none makes anything sure. They hold back what is taken on looser grounds.
HEDGE = re.compile(
    r"\b(?:if|unless|until|once|when|whenever|otherwise|provided|providing|assuming|depend\w*|in case|as long as"
    r"|might|may|maybe|perhaps|probably|hopefully|possibly|tentative\w*|hypothetical\w*|example|draft|placeholder"
    r"|later|tomorrow|yet|next|kidding|jk|jok\w+|nvm|never ?mind|ignore|disregard|cancel\w*|not final"
    r"|would(?:'?ve| have)|test\w*|practi[cs]\w+|pretend\w*|wrong|mistake|instead)\b",
    re.IGNORECASE,
)
DENIAL = re.compile(
    r"\b(?:not|no|nope|never|cannot|(?:ca|wo)n'?t|(?:do|does|did|have|has|is|was|would|could)n'?t)\b", re.IGNORECASE
)
POSTSCRIPT = re.compile(r"(?:^|(?<=[.!] ))p\.?(?:p\.?)?s[.:]? (?=\S)", re.IGNORECASE | re.MULTILINE)

_QUESTION = re.compile(r"\b((?:can|could|may) (?:i|we)|(?:can|could|would|will) you) ([^.!?\n]{1,300})\?", re.I)


def without_asking(text: str) -> str:
    """Each polite request as the order that it is. "Can I shoot Dan?" and "Would you shoot Dan?" stay questions."""

    def plain(asked: re.Match[str]) -> str:
        is_request = re.search(rf"(?i)^could you|\b{PLEASE}\b|\byou .* for me\b", asked[0])
        return f"{asked[2]}." if is_request else asked[0]

    return _QUESTION.sub(plain, text)
