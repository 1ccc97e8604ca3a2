"""Answers as we believe Discourse does. It was not compared with the real software."""

import json
import re
from collections import defaultdict
from urllib.parse import unquote

from tests.venues.forum.stand_in_forum import Response, StandInForum, rendered


def answer(status=200, headers=(), **data):
    return Response(json.dumps(data), status, list(headers))


class DiscourseStandIn(StandInForum):
    pms_a_day = None

    def __init__(self, *arguments, **keys):
        self.pm_replies, self.invited = defaultdict(list), defaultdict(list)  # by the PM's id
        super().__init__(*arguments, **keys)

    def thread_url(self, topic):
        return f"{self.url}t/a-game/{topic.id}"

    def rename(self, old, new):
        for reply in (reply for replies in self.pm_replies.values() for reply in replies if reply["username"] == old):
            reply["username"] = new
        return super().rename(old, new)

    def answer(self, request):
        if request.method != "GET" and request.headers.get("x-csrf-token") != request.token:
            return Response('["BAD CSRF"]', 403)
        routes = {
            r"GET /session/csrf\.json": lambda request: answer(csrf=request.token),
            r"GET /session/current\.json": lambda request: self._me(request) if request.user else answer(404),
            r"POST /session": self._log_in,
            r"GET /t/(?:a-game/)?(\d+)(/posts)?\.json": self._topic,
            r"GET /user-cards\.json": self._cards,
            r"GET /u/(.+)\.json": self._user,
            r"GET (?!.*\.json).*": lambda request: Response('<html><meta name="generator" content="Discourse"></html>'),
        }
        for_members = {
            r"DELETE /session/.+": lambda request: self.close_session(request) or answer(),
            r"POST /posts\.json": self._create,
            r"(?:GET|PUT) /posts/(\d+)\.json": self._source,
            r"GET /posts/by_number/(\d+)/1\.json": self._cooked,
            r"GET /topics/private-messages(-sent)?/.+\.json": self._list,
        }
        for pattern, route in (routes | (for_members if request.user else {})).items():
            if found := re.fullmatch(pattern, f"{request.method} {unquote(request.path)}"):
                return route(request, *found.groups())
        return answer(403, error_type="not_logged_in")

    def _log_in(self, request):
        if not (user := self.check_password(request.form["login"], request.form["password"])):
            return answer(error="Incorrect username, email or password")
        if user.code != request.form.get("second_factor_token"):
            return answer(error="Invalid code.", reason="invalid_second_factor")
        return answer(headers=[self.open_session(request, user)], user={"username": user.name})

    def _me(self, request):
        return answer(current_user={"id": request.user.id, "username": request.user.name})

    def _cards(self, request):
        users = filter(None, map(self.numbered, request.query["user_ids"].split(",")))
        return answer(users=[{"id": user.id, "username": user.name} for user in users if not user.hides_profile])

    def _by(self, name):
        return {"username": name, "user_id": self.users[name].id}

    def _user(self, request, name):
        if not (user := self.named(name)):
            return answer(404, error_type="not_found")
        takes_pms = user.takes_pms and request.user is not None
        return answer(user={"id": user.id, "username": user.name, "can_send_private_message_to_user": takes_pms})

    def _topic(self, request, number, some_posts):
        if pm := request.user and self.pm(number, request.user):
            return self._pm_topic(pm)
        topic = self.topic(number)
        posts = [
            {"id": post.id, **self._by(post.author), "raw": post.source, "created_at": post.time.isoformat()}
            | {"post_number": topic.posts.index(post) + 1, "cooked": rendered(post.source)}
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

    def _pm_topic(self, pm):
        first = {"id": pm.id, **self._by(pm.sender), "raw": pm.body, "created_at": pm.time.isoformat()}
        posts = [first, *self.pm_replies[pm.id]]
        allowed = [{"id": self.users[name].id, "username": name} for name in (pm.sender, pm.to, *self.invited[pm.id])]
        stream = {"posts": posts, "stream": [post["id"] for post in posts]}
        return answer(id=pm.id, details={"can_create_post": True, "allowed_users": allowed}, post_stream=stream)

    def _create(self, request):
        form = request.form
        if wait := self.flood_wait(request.user):
            return answer(429, errors=["Too fast."], extras={"wait_seconds": wait})
        if pm := self.pm(form.get("topic_id"), request.user):
            reply = {"id": next(self._ids), **self._by(request.user.name), "raw": form["raw"]}
            self.pm_replies[pm.id].append(reply | {"created_at": self.now().isoformat()})
            return answer(id=reply["id"])
        if form.get("archetype") == "private_message":
            if len(self.sent_by(request.user)) == self.pms_a_day:
                return answer(429, errors=["No more today."], extras={"wait_seconds": 80_000})
            return answer(id=self.send_pm(request.user.name, form["target_recipients"], form["title"], form["raw"]).id)
        if (topic := self.topic(form["topic_id"])).is_locked:
            return answer(422, errors=["This topic is closed."])
        post = self.add_reply(request.user, topic, form["raw"])
        return answer(action="enqueued") if post.is_queued else answer(id=post.id)

    def _source(self, request, number):
        post, _ = self.post(number)
        post.source = request.form.get("post[raw]", post.source)
        return answer(raw=post.source)

    def _cooked(self, request, number):
        pm = self.pm(number, request.user)
        return answer(cooked=rendered(pm.body), version=1 + pm.is_edited, user_deleted=pm.is_withdrawn)

    def _bumped(self, pm):
        return max([pm.time.isoformat(), *(reply["created_at"] for reply in self.pm_replies[pm.id])])

    def _list(self, request, is_sent):
        pms = self.sent_by(request.user) if is_sent else self.pms(request.user.name)[::-1]
        pms.sort(key=self._bumped, reverse=True)
        start = int(request.query["page"]) * self.pms_a_page
        topics = [
            {"id": pm.id, "title": pm.subject, "last_poster_username": pm.sender}
            | {"highest_post_number": 1 + len(self.pm_replies[pm.id])}
            | {"participants": [{"user_id": self.users[pm.to if is_sent else pm.sender].id}]}
            | {"created_at": pm.time.isoformat(), "bumped_at": self._bumped(pm)}
            for pm in pms[start : start + self.pms_a_page]
        ]
        has_more = start + self.pms_a_page < len(pms)
        users = [{"id": user.id, "username": user.name} for user in self.users.values()]
        return answer(users=users, topic_list={"topics": topics, "more_topics_url": "/more" if has_more else None})
