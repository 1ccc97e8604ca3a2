"""The keys of the host's texts. They are stored in receipts, so none may change. `app/core/outgoing.py` reads them."""

from enum import Enum


class Key(Enum):
    """`Situation.key` fills in the blanks."""

    SIGN_UPS = "setup/sign-ups"
    SIGNUP_LIST = "setup/list/{}"
    CALL_TO_CONFIRM = "setup/confirm"
    BY_PM = "by-pm"
    CLOCK = "{period}/clock/{}"
    DELAY = "{period}/delay"
    REMINDER = "{period}/reminder/{}"
    CALL_TO_VOTE = "{period}/voting"
    COUNT = "{period}/count/{}/{}"
    FINAL_COUNT = "{period}/vote-over/{living}/{}"
    HOLD = "{period}/hold/{living}"
    GOES_ON = "{period}/goes-on/{}"
    WHO_IS_DONE = "{period}/done/{}"
    # To a player
    CALL_TO_SHOOT = "{period}/shot/{}"
    ANSWER_TO_A_POST = "answer/post/{}"
    COUNT_BY_PM = "answer/count/{period}/{}/{}"
    IN_TIME = "answer/{}/in-time"
    ABOUT_THE_SUBJECT = "answer/{}/subject"
    OFFER = "offer/{}/{}"
    OFFER_CLOSED = "offer-closed/{}/{}"
    # To the moderators
    SIGN_UPS_PASSED_ON = "told/signups/{}"
    SIGN_UPS_UNREAD = "told/signups-unread"
    WITHDRAWAL = "told/withdrawal/{}"
    END_OF_OFFERS = "told/offers/{}"
    PMS_PASSED_ON = "told/pm/{}"
    REQUESTS_PASSED_ON = "told/post/{}"
    THREAD_WANTED = "told/{period}/thread"
    THREAD_GIVEN = "told/thread/{}"
    INBOX_FILLING = "told/{period}/inbox"
    SILENT_PLAYER = "told/replace/{}/{}"
    NEW_NAME = "told/name/{}"
    LAPSED = "told/lapsed/{}"
    WRONG_CLOCK = "told/clock"
    UNDELIVERED = "told/undelivered/{}"
