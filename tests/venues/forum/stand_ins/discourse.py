"""Answers as Discourse's source says that it does. It was not compared with the running software."""

import json
import re
from collections import defaultdict
from datetime import timedelta
from urllib.parse import unquote

from tests.venues.forum.stand_in_forum import Response, StandInForum, rendered

DAY = timedelta(days=1)
GRACE = timedelta(minutes=5)  # for an edit that makes no new version, and against the same text again


def answer(status=200, headers=(), **data):
    return Response(json.dumps(data), status, list(headers))


def refusal(words):
    return answer(422, errors=[words])


class DiscourseStandIn(StandInForum):
    max_length = 32_000
    shortest = (1, 1)  # of a post and of a PM. Discourse's own are 20 and 10
    refuses_repeats = False  # Discourse does
    pms_a_day = 20
    posts_in_a_row = 3
    too_many_in_a_row = "No more than 3 consecutive replies are allowed."

    def __init__(self, *arguments, **keys):
        self.pm_replies, self.invited = defaultdict(list), defaultdict(list)  # by the PM's id
        self.trust_levels, self.staff, self.silenced = defaultdict(lambda: 2), set(), set()  # by name
        self.second_factors = {}  # by name: the kinds that the account has, if not just an app's code
        self.archived, self.left = set(), set()  # pairs of a PM's id and a name
        self.changed, self._written = {}, {}  # when each post or PM was last edited, and each text last sent
        super().__init__(*arguments, **keys)

    def thread_url(self, topic):
        return f"{self.url}t/a-game/{topic.id}"

    def rename(self, old, new):
        for reply in (reply for replies in self.pm_replies.values() for reply in replies if reply["username"] == old):
            reply["username"] = new
        return super().rename(old, new)

    def reply_in(self, pm, author, body, to=None, **more):
        """A reply in a PM, perhaps `to` the post of that number. It brings the PM back from every archive."""
        replies = self.pm_replies[pm.id]
        reply = {"id": next(self._ids), "post_number": len(replies) + 2, **self._by(author), "raw": body}
        replies.append(reply | {"created_at": self.now().isoformat(), "reply_to_post_number": to, **more})
        self.archived = {pair for pair in self.archived if pair[0] != pm.id}
        return replies[-1]

    def leave(self, pm, name):
        self.reply_in(pm, name, "", post_type=3, action_code="user_left")
        self.left.add((pm.id, name))

    def answer(self, request):
        if request.method != "GET" and request.headers.get("x-csrf-token") != request.token:
            return Response('["BAD CSRF"]', 403)
        routes = {
            r"GET /session/csrf\.json": lambda request: answer(csrf=request.token),
            r"GET /session/current\.json": lambda request: self._me(request) if request.user else answer(404),
            r"GET /site/settings\.json": self._settings,
            r"POST /session": self._log_in,
            r"GET /t/(?:a-game/)?(\d+)(/posts)?\.json": self._topic,
            r"GET /posts/(\d+)\.json": self._source,
            r"GET /user-cards\.json": self._cards,
            r"GET /u/(.+)\.json": self._user,
            r"GET (?!.*\.json).*": lambda request: Response('<html><meta name="generator" content="Discourse"></html>'),
        }
        for_members = {
            r"DELETE /session/.+": lambda request: self.close_session(request) or answer(),
            r"POST /posts\.json": self._create,
            r"PUT /posts/(\d+)\.json": self._edit,
            r"GET /posts/by_number/(\d+)/(\d+)\.json": self._cooked,
            r"GET /topics/private-messages(?:-(sent|archive))?/.+\.json": self._list,
        }
        for pattern, route in (routes | (for_members if request.user else {})).items():
            if found := re.fullmatch(pattern, f"{request.method} {unquote(request.path)}"):
                return route(request, *found.groups())
        return answer(403, error_type="not_logged_in")

    # Members

    def _log_in(self, request):
        form = request.form
        if not (user := self.check_password(form["login"], form["password"])):
            return answer(error="Incorrect username, email or password")
        kinds, kind = self.second_factors.get(user.name, {"1"} if user.code else ()), form.get("second_factor_method")
        has = {"totp_enabled": "1" in kinds, "backup_enabled": "2" in kinds, "security_key_enabled": "3" in kinds}
        if any(has.values()) or (kinds and kind):  # a passkey, "4", counts only once some kind is named
            if kind not in kinds:
                reason = "not_enabled_second_factor_method" if kind else "invalid_second_factor_method"
                return answer(error="That kind of second factor will not do.", reason=reason, **has)
            if user.code != form.get("second_factor_token"):
                return answer(error="Invalid code.", reason="invalid_second_factor", **has)
        return answer(headers=[self.open_session(request, user)], user={"username": user.name})

    def _is_new(self, user):
        return self.trust_levels[user.name] == 0 and user.name not in self.staff

    def _me(self, request):
        user = request.user
        rank = {"trust_level": self.trust_levels[user.name], "staff": user.name in self.staff}
        may = {"can_send_private_messages": not self._is_new(user)}
        return answer(current_user={"id": user.id, "username": user.name, **rank, **may})

    def _settings(self, request):
        post, pm = self.shortest
        return answer(max_post_length=self.max_length, min_post_length=post, min_personal_message_post_length=pm)

    def _cards(self, request):
        users = filter(None, map(self.numbered, request.query["user_ids"].split(",")))
        return answer(users=[{"id": user.id, "username": user.name} for user in users if not user.hides_profile])

    def _by(self, name):
        return {"username": name, "user_id": self.users[name].id}

    def _user(self, request, name):
        if not (user := self.named(name)):
            return answer(404, error_type="not_found")
        takes_pms = user.takes_pms and request.user is not None and not self._is_new(request.user)
        return answer(user={"id": user.id, "username": user.name, "can_send_private_message_to_user": takes_pms})

    # Topics

    def _as_json(self, item, author, raw, number):
        times = {"created_at": item.time.isoformat(), "updated_at": self.changed.get(item.id, item.time).isoformat()}
        shown = {"post_number": number, "raw": raw, "cooked": rendered(raw).replace("* * * * *", "<hr>")}
        return {"id": item.id, **self._by(author), **times, **shown, "version": 1 + item.is_edited}

    def _topic(self, request, number, some_posts):
        if pm := request.user and self.pm(number, request.user):
            return self._pm_topic(pm)
        topic = self.topic(number)
        posts = [
            self._as_json(post, post.author, post.source, topic.posts.index(post) + 1)
            for post in self.visible(topic, None)
        ]
        # The parsed query keeps only the last id asked for, which is the oldest.
        shown = [post for post in posts if post["id"] >= int(request.query["post_ids[]"])] if some_posts else posts
        queued = [post for post in self.visible(topic, request.user) if post.is_queued]
        return answer(
            id=topic.id,
            details={"can_create_post": not topic.is_locked},
            pending_posts=[{"id": post.id, "raw": post.source} for post in queued],
            post_stream={"posts": shown[:20], "stream": [post["id"] for post in posts]},
        )

    def _objection(self, user, raw, is_pm):
        """What a new text and an edit are both checked for."""
        if len(raw.strip()) < self.shortest[is_pm]:
            return f"Body is too short (minimum is {self.shortest[is_pm]} characters)"
        if len(raw.strip()) > self.max_length:
            return f"Body is limited to {self.max_length} characters; you entered {len(raw.strip())}."
        if user.name not in self.staff and len(set(re.findall(r"(?<!\S)@\w+", raw))) > 10:
            return "Sorry, you can only mention 10 users in a post."
        if self._is_new(user) and not is_pm and len(re.findall("https?://", raw)) > 2:
            return "Sorry, new users can only put 2 links in a post."
        return None

    def _create(self, request):
        user, form = request.user, request.form
        pm = self.pm(form.get("topic_id"), user)
        text = (user.id, form["raw"], is_pm := bool(pm) or form.get("archetype") == "private_message")
        if objection := self._objection(user, form["raw"], is_pm):
            return refusal(objection)
        if self.refuses_repeats and text in self._written and self.now() - self._written[text] < GRACE:
            return refusal("Body is too similar to what you recently posted")
        if not is_pm and (objection := self._objection_to_a_reply(user, self.topic(form["topic_id"]))):
            return refusal(objection)
        if wait := self.flood_wait(user):
            return answer(429, errors=["Too fast."], extras={"wait_seconds": wait})
        if pm:
            made = answer(id=self.reply_in(pm, user.name, form["raw"])["id"])
        else:
            made = self._start_pm(user, form) if is_pm else self._add_reply(user, form)
        if made.status == 200:
            self._written[text] = self.now()
        return made

    def _objection_to_a_reply(self, user, topic):
        if topic.is_locked:
            return "This topic is closed."
        if user.name in self.staff or topic.posts[0].author == user.name:
            return None
        last = self.visible(topic, None)[-self.posts_in_a_row :]
        is_a_row = [post.author for post in last] == [user.name] * self.posts_in_a_row
        return self.too_many_in_a_row if is_a_row and self._may_edit(user, last[-1]) else None

    def _add_reply(self, user, form):
        is_first = not any(post.author == user.name for topic in self.topics.values() for post in topic.posts)
        post = self.add_reply(user, self.topic(form["topic_id"]), form["raw"])
        if is_first and self._is_new(user) and int(form.get("typing_duration_msecs", 0)) < 3000:
            post.is_queued = True
            self.silenced.add(user.name)
        return answer(action="enqueued") if post.is_queued else answer(id=post.id)

    def _may_edit(self, user, post):
        if user is None or user.name in self.staff:
            return user is not None
        level = self.trust_levels[user.name]
        return post.author == user.name and (level == 4 or self.now() - post.time < DAY * (30 if level > 1 else 1))

    def _source(self, request, number):
        post, _ = self.post(number)
        return answer(raw=post.source, can_edit=self._may_edit(request.user, post))

    def _edit(self, request, number):
        (post, _), raw = self.post(number), request.form["post[raw]"]
        if not self._may_edit(request.user, post):
            return refusal("That post was created too long ago.")
        if request.form.get("post[original_text]", post.source) != post.source:
            return answer(409, errors=["That post was edited by another user."])
        if objection := self._objection(request.user, raw, False):
            return refusal(objection)
        post.source, self.changed[post.id] = raw, self.now()
        post.is_edited |= self.now() - post.time > GRACE
        return answer(post={"id": post.id})

    # PMs

    def _start_pm(self, user, form):
        if self._is_new(user):
            return refusal("Sorry, you cannot send a personal message to that user.")
        if len(re.findall("[\u2600-\u27bf\U0001f300-\U0001faff]", title := form["title"])) > 1:
            return refusal("Title can't have more than 1 emoji")
        lately = [pm.time for pm in self.sent_by(user) if self.now() - pm.time < DAY]
        if len(lately) >= self.pms_a_day and user.name not in self.staff:
            wait = (lately[self.pms_a_day - 1] + DAY - self.now()).total_seconds()
            return answer(429, errors=["No more today."], extras={"wait_seconds": wait})
        tidied = re.sub(r"([!?])\1+", r"\1", title[:1].upper() + title[1:]).rstrip(".")
        return answer(id=self.send_pm(user.name, form["target_recipients"], tidied, form["raw"]).id)

    def _pm_posts(self, pm):
        first = self._as_json(pm, pm.sender, pm.body, 1) | {"user_deleted": pm.is_withdrawn}
        return [first, *(reply | {"cooked": rendered(reply["raw"])} for reply in self.pm_replies[pm.id])]

    def _readers(self, pm):
        names = dict.fromkeys((pm.sender, pm.to, *self.invited[pm.id]))
        return [name for name in names if (pm.id, name) not in self.left]

    def _pm_topic(self, pm):
        posts, allowed = self._pm_posts(pm), [{"id": self.users[one].id, "username": one} for one in self._readers(pm)]
        stream = {"posts": posts, "stream": [post["id"] for post in posts]}
        return answer(id=pm.id, details={"can_create_post": True, "allowed_users": allowed}, post_stream=stream)

    def _cooked(self, request, number, place):
        return answer(**self._pm_posts(self.pm(number, request.user))[int(place) - 1])

    def _folders(self, pm, name):
        """None is the inbox, which has no PM that only its starter has written in."""
        if (pm.id, name) in self.archived:
            return {"archive"}
        writers = {post["username"] for post in self._pm_posts(pm)}
        return {*(["sent"] if name in writers else []), *([None] if writers != {name} else [])}

    def _listed(self, pm, name):
        posts = self._pm_posts(pm)
        return {
            "id": pm.id,
            "title": pm.subject,
            "highest_post_number": len(posts),
            "posters": [{"user_id": id} for id in dict.fromkeys(post["user_id"] for post in posts)],
            "participants": [{"user_id": self.users[one].id} for one in self._readers(pm) if one != name],
            "created_at": posts[0]["created_at"],
            "bumped_at": posts[-1]["created_at"],
        }

    def _list(self, request, folder):
        name, start = request.user.name, int(request.query["page"]) * self.pms_a_page
        pms = [pm for pm in reversed(self.all_pms) if name in self._readers(pm) and folder in self._folders(pm, name)]
        topics = sorted((self._listed(pm, name) for pm in pms), key=lambda topic: topic["bumped_at"], reverse=True)
        more = "/more" if start + self.pms_a_page < len(pms) else None
        users = [{"id": user.id, "username": user.name} for user in self.users.values()]
        return answer(users=users, topic_list={"topics": topics[start:][: self.pms_a_page], "more_topics_url": more})
