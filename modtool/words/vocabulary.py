"""The words of harmless talk, as `words_of` leaves them. A word that is missing costs only a question.

None may set a condition, report speech, take something back, or speak of a plan, a mistake or a trial.
"""

from modtool.words.courtesy import CHEER
from modtool.words.endings import forms_of


def _words(listed: str, inflected: str = "") -> frozenset[str]:
    return frozenset([*listed.split(), *(form for word in inflected.split() for form in forms_of(word))])


# Four subjects. Each of these words shows what its clause is about.
NEWS = _words(
    "vacation away vla la trip abroad offline busy sick unwell school internet wifi wi-fi laptop computer phone "
    "access around online available weekend late deadline extension timezone zone flavor flavour story thread forum "
    "replacement birthday christmas",
    inflected="holiday travel exam work start end question",
)
LIFE = (CHEER - {"good"}) | _words(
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
PLAY = _words(
    "scum scumteam mafia maf wolf wolves werewolf town townie townies village villager guilty innocent gut intuition "
    "elimination cop sheriff doctor doc medic quack tracker watcher vig vigilante mason goon godfather roleblocker "
    "jailkeeper seer pr vt traitor miller sk lylo mylo poe iso meta eod twilight",
    inflected="vote wagon bandwagon lynch mislynch miselim hammer flip claim counterclaim post read reread hunch "
    "feeling suspect player result",
)
# Only of a player. Of anything else they may be about the order: "that's odd", "too dangerous".
READS = _words(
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
SHADES = _words(
    "almost off probably likely maybe might may must bad awful terrible worst worse strong strongest nobody least"
)

# These say nothing by themselves.
PLAIN = _words(
    "i im ill ive am is are was were will be been being have has had get got can could does going a an the this my "
    "your of on in at to for from with and so just fyi btw quick very really pretty quite super bit little few couple "
    "all more long limited down broken great nice love happy sorry time game day days night nights week weeks hour "
    "hours today tonight now mad crazy rough kept me v"
)
AHEAD = _words("may might until till next tomorrow monday tuesday wednesday thursday friday saturday sunday")
PLAYERS = _words("him he hes his she shes her they theyre theyve them their himself herself everyone")
# With these, talk that stands alone might point at an order.
POINTING = _words(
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
