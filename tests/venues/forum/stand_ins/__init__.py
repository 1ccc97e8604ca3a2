"""A stand-in for each engine that modtool can write to, with the pages of a thread and those that an account needs."""

from tests.venues.forum.stand_in import StandIn
from tests.venues.forum.stand_ins.discourse import DiscourseStandIn
from tests.venues.forum.stand_ins.mybb import MybbStandIn
from tests.venues.forum.stand_ins.smf import SmfStandIn
from tests.venues.forum.stand_ins.xenforo import XenforoStandIn

STAND_INS = {
    "phpbb": StandIn,
    "smf": SmfStandIn,
    "mybb": MybbStandIn,
    "discourse": DiscourseStandIn,
    "xenforo": XenforoStandIn,
}
