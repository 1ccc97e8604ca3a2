"""Behaves as MyBB 1.8 does: a notice for success, joined replies, an unseen queue, and no duplicate PMs."""

import json
import math
from datetime import timedelta, timezone
from html import escape
from zoneinfo import ZoneInfo

from tests.venues.forum.stand_in_forum import Response, StandInForum, hidden, page_links, rendered


class MybbStandIn(StandInForum):
    date_format = "%m-%d-%Y, %I:%M %p"
    box_size = 200
    separator = "[hr]"
    language = "en"
    max_length, min_length, max_images = 65_535, 5, 10  # of posts
    _trash = frozenset()

    def thread_url(self, topic):
        return f"{self.url}showthread.php?tid={topic.id}"

    def written(self, time, user):
        """MyBB knows an offset and no zone, so it writes every time with today's."""
        today = self.now().astimezone(ZoneInfo(user.zone if user else "UTC")).utcoffset()
        return time.astimezone(timezone(today)).strftime((user and user.date_format) or self.date_format)

    def answer(self, request):
        script = request.path.strip("/").removesuffix(".php") or "index"
        if not request.user and script in ("private", "newreply", "editpost", "usercp"):
            return self._error(request, "You are not logged in.")
        if request.method == "POST" and request.form.get("my_post_key") != request.token:
            return self._error(request, "Authorization code mismatch.")
        return getattr(self, f"_on_{script}")(request)

    def _page(self, request, content):
        user = request.user
        menu = user and (
            f'<span class="welcome">{self._profile(user.name)}'
            f'<a href="member.php?action=logout&amp;logoutkey={request.token}">Log Out</a></span>'
        )
        return Response(f"""<html lang="{self.language}"><head><script>var my_post_key = "{request.token}";
            var rootpath = "{self.url[:-1]}";</script></head><body>{menu or ""}<div id="content">{content}</div>
            <span id="current_time">Current time: {self.written(self.now(), user)}</span></body></html>""")

    def _error(self, request, text):
        return self._page(request, f'<table class="tborder"><tr><td class="trow1">{text}</td></tr></table>')

    def _onward(self, url, *headers):
        text = f'<html><head><meta http-equiv="refresh" content="2;URL={url}"></head><body>Thank you.</body></html>'
        return Response(text, headers=list(headers))

    def _form(self, request, action, controls, error=""):
        problem = f'<div class="error"><ul><li>{error}</li></ul></div>' if error else ""
        token = hidden({"my_post_key": request.token})
        return self._page(request, f'{problem}<form action="{action}">{controls}{token}</form>')

    def _editor(self, request, action, extra="", text="", error=""):
        return self._form(request, action, f'{extra}<textarea name="message">{escape(text)}</textarea>', error)

    def _flood_error(self, request):
        wait = self.flood_wait(request.user)
        return self._worded("Please wait {} more seconds.", math.ceil(wait)) if wait else ""

    def _worded(self, english, *numbers):
        return english.format(*numbers) if self.language == "en" else f"Nein: {' und '.join(map(str, numbers))}."

    def _breach(self, text):
        """The longest post is in bytes, and a smiley is an image."""
        size, images = len(text.encode()), text.count("[img]") + rendered(text).count('class="smilies"')
        if size > self.max_length:
            return self._worded("Write a message shorter than {} characters (currently {}).", self.max_length, size)
        if len(text) < self.min_length:
            return self._worded("Write a message longer than {} characters.", self.min_length)
        if images > self.max_images:
            return self._worded("It contained {} images, while only {} may be.", images, self.max_images)
        return ""

    def _profile(self, name):
        return f'<a href="member.php?action=profile&amp;uid={self.users[name].id}">{escape(name)}</a>'

    def _on_index(self, request):
        return self._page(request, "Welcome.")

    def _on_usercp(self, request):
        choice = "5" if (request.user.date_format or "").startswith("%d") else "0"
        return self._form(request, "usercp.php", hidden({"dateformat": choice}))

    def _on_member(self, request):
        if request.query.get("logoutkey") == request.token:
            self.close_session(request)
        if user := request.form and self.check_password(request.form["username"], request.form["password"]):
            return self._onward("index.php", self.open_session(request, user))
        error = "That is an invalid username/password combination." * bool(request.form)
        return self._form(request, "member.php", '<input name="username"><input name="password">', error)

    def _on_xmlhttp(self, request):
        """With SQLite, MyBB escapes "_" and "%" in a way that the database does not know."""
        text = request.query["query"].lower()
        spellings = {user: (user.name.lower(), user.name.lower().replace("ë", "e")) for user in self.users.values()}
        users = [user for user in spellings if any(name.startswith(text) for name in spellings[user])]
        users = [] if "_" in text or "%" in text else users
        return Response(json.dumps([{"uid": str(user.id), "id": user.name, "text": user.name} for user in users]))

    def _on_memberlist(self, request):
        user = self.named(request.query["username"])
        return self._page(request, f"<table><tr><td>{self._profile(user.name) if user else 'None.'}</td></tr></table>")

    def _on_showthread(self, request):
        topic, size = self.topic(request.query["tid"]), self.posts_a_page
        posts, asked = self.visible(topic, None), request.query.get("page", "1")
        last = (len(posts) - 1) // size + 1
        page = last if asked == "last" else int(asked)
        numbered = list(enumerate(posts, 1))[(page - 1) * size : page * size]
        shown = "".join(self._post(request, post, number) for number, post in numbered)
        pages = page_links(page, last, f"showthread.php?tid={topic.id}&amp;page={{}}".format, "pagination_current")
        earlier = f'<a class="pagination_previous" href="showthread.php?tid={topic.id}&amp;page={page - 1}">Back</a>'
        return self._page(request, f'{shown}<div class="pagination">{earlier * (page > 1)}{pages}</div>')

    def _post(self, request, post, number):
        body = rendered(post.source).replace("[hr]", '<hr class="mycode_hr" />')
        return f"""<div class="post" id="post_{post.id}"><span class="largetext">{self._profile(post.author)}</span>
            <div class="post_head"><a href="#pid{post.id}">#{number}</a></div>
            <span class="post_date">{self.written(post.time, request.user)}</span>
            <div class="post_body" id="pid_{post.id}">{body}</div></div>"""

    def joins(self, name, topic):
        """Whether that member's reply would be added to the thread's last post."""
        last = topic.posts[-1]
        return last.author == name and not topic.is_moderated and self.now() - last.time <= timedelta(hours=1)

    def join(self, post, text):
        post.source += f"\n{self.separator}\n{text}"

    def _on_newreply(self, request):
        topic, error = self.topic(request.query["tid"]), ""
        if topic.is_locked:
            return self._error(request, "This thread is closed.")
        post, text = topic.posts[-1], (request.user.name, request.form.get("subject", ""), request.form.get("message"))
        recent = [one for one in topic.posts if self.now() - one.time < timedelta(minutes=10)]
        if any((one.author, one.subject, one.source) == text for one in recent):
            return self._error(request, self._worded("You have already posted this reply."))
        is_joined = request.method == "POST" and self.joins(request.user.name, topic)
        if request.method == "POST":
            error = self._breach(request.form["message"]) or ("" if is_joined else self._flood_error(request))
        if request.method == "GET" or error:
            notice = '<div class="red_alert">Posts here need approval.</div>' * topic.is_moderated
            return self._editor(request, f"newreply.php?tid={topic.id}", notice, error=error)
        if is_joined and not self._breach(f"{post.source}\n{self.separator}\n{request.form['message']}"):
            self.join(post, request.form["message"])
        else:
            post = self.add_reply(request.user, topic, request.form["message"])
            post.subject = request.form.get("subject", "")
        return self._onward(self.thread_url(topic) + f"&amp;pid={post.id}#pid{post.id}" * (not post.is_queued))

    def _on_editpost(self, request):
        post, topic = self.post(request.query["pid"])
        error = self._breach(request.form["message"]) if request.method == "POST" else ""
        if request.method == "GET" or error:
            return self._editor(request, f"editpost.php?pid={post.id}", text=post.source, error=error)
        post.source = request.form["message"]
        return self._onward(self.thread_url(topic))

    def _on_private(self, request):
        if request.method == "POST":
            return self._delete(request) if "delete" in request.form else self._send(request)
        if request.query.get("action") == "send":
            to = self.numbered(request.query.get("uid"))
            return self._editor(request, "private.php", hidden({"to": f"{to.name}, " if to else ""}))
        if "pmid" not in request.query:
            return self._folder(request)
        pm = self.pm(request.query["pmid"], request.user)
        if not pm or pm.is_withdrawn:
            return self._error(request, "Invalid PM.")
        pm.is_read |= pm.to == request.user.name
        head = f'<div class="post_head"><br>To: {", ".join(map(self._profile, (pm.to, *pm.also_to)))}</div>'
        return self._page(request, f'{head}<div class="post_body">{rendered(pm.body)}</div>')

    def _delete(self, request):
        """The first time, a copy only goes into the trash, where it still takes room."""
        for pm in (pm for pm in self.sent_by(request.user) if f"check[{pm.id}]" in request.form):
            pm.is_copy_deleted = pm in self._trash
            self._trash = {*self._trash, pm}
        return self._onward("private.php")

    def _stored(self, user):
        return self.box_size if user.is_box_full else len(self.pms(user.name)) + len(self.sent_by(user))

    def _send(self, request):
        to, subject, body = self.named(request.form["to"]), request.form["subject"], request.form["message"]
        assert request.form["options[savecopy]"] == "1"
        recent = [pm for pm in self.pms(to.name) if self.now() - pm.time < timedelta(hours=5)]
        if any((pm.sender, pm.subject, pm.body) == (request.user.name, subject, body) for pm in recent):
            return self._error(request, self._worded("You have already submitted the same private message."))
        error = "You cannot send private messages to this user." * (not to.takes_pms)
        error = error or "They have reached their private message quota." * (self._stored(to) >= self.box_size)
        if error := error or self._flood_error(request):
            return self._editor(request, "private.php", error=error)
        self.send_pm(request.user.name, to.name, subject, body)
        return self._onward("private.php")

    def _folder(self, request):
        user, folder, page = request.user, request.query["fid"], int(request.query.get("page", 1))
        pms = self.sent_by(user) if folder == "2" else self.pms(user.name)[::-1]
        rows = "".join(
            f"""<tr><td><a href="private.php?action=read&amp;pmid={pm.id}">{escape(pm.subject)}</a></td>
            <td>{self._profile(pm.to if folder == "2" else pm.sender)}</td><td>{self.written(pm.time, user)}</td>
            <td><input type="checkbox" name="check[{pm.id}]" value="1"></td></tr>"""
            for pm in pms[(page - 1) * self.pms_a_page : page * self.pms_a_page]
        )
        later = f'<a class="pagination_next" href="private.php?fid={folder}&amp;page={page + 1}">Next</a>'
        space = f'<span class="pmspace_used" style="width: {100 * self._stored(user) / self.box_size}px;"></span>'
        pager = later * (page * self.pms_a_page < len(pms))
        buttons = hidden({"my_post_key": request.token}) + '<input type="submit" name="delete" value="Delete">'
        listing = f"{space}<table>{rows}</table>{pager}{buttons}"
        return self._page(request, f'<form name="pmForm" action="private.php">{listing}</form>')
