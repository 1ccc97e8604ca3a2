"""A stand-in for each engine that modtool can write to, with no more pages than an account needs."""

from tests.forum.stand_in import StandIn
from tests.forum.stand_ins.discourse import DiscourseStandIn
from tests.forum.stand_ins.mybb import MybbStandIn
from tests.forum.stand_ins.smf import SmfStandIn
from tests.forum.stand_ins.xenforo import XenforoStandIn

STAND_INS = {
    "phpbb": StandIn,
    "smf": SmfStandIn,
    "mybb": MybbStandIn,
    "discourse": DiscourseStandIn,
    "xenforo": XenforoStandIn,
}
