"""Behaves as SMF 2.1 does: a second factor, PMs by id, a flood timer that a refusal restarts, and locking."""

from fnmatch import fnmatchcase
from html import escape

from tests.venues.forum.stand_in_forum import Response, StandInForum, hidden, page_links, redirect, rendered, set_cookie


class SmfStandIn(StandInForum):
    language = "en-US"
    max_length = 20_000
    shows_newest_first = False
    shows_conversations = False

    def thread_url(self, topic):
        return f"{self.url}index.php?topic={topic.id}.0"

    def answer(self, request):
        action = request.query.get("action", "thread" if "topic" in request.query else "help")
        if not request.user and action not in ("login2", "logintfa", "help", "thread"):
            action = "login"
        is_guarded = request.method == "POST" or action in ("suggest", "lock", "logout")
        if is_guarded and action != "login" and (request.form | request.query).get("c0ffee") != request.token:
            return self._fatal(request, "session_verify_fail", "Session verification failed.")
        return getattr(self, f"_on_{action}")(request)

    def _page(self, request, content, status=200):
        user = request.user
        menu = user and (
            f'<a id="profile_menu_top"><span class="textmenu">{escape(user.name)}</span></a>'
            f'<a href="?action=logout;c0ffee={request.token}">Log out</a>'
        )
        text = f"""<html lang="{self.language}"><head><script>var smf_scripturl = "{self.url}index.php";
            var smf_session_var = "c0ffee"; var smf_session_id = "{request.token}";
            var smf_member_id = {user.id if user else 0};</script></head><body id="smf">{menu or ""}
            <time datetime="{self.now().isoformat()}">{self.written(self.now(), user)}</time>{content}</body></html>"""
        return Response(text, status)

    def _fatal(self, request, code, text):
        return self._page(request, f'<div id="fatal_error"><div class="padding" id="{code}">{text}</div></div>', 403)

    def _form(self, request, action, controls, before=""):
        token = hidden({"c0ffee": request.token})
        return self._page(request, f'{before}<form action="index.php?{action}">{controls}{token}</form>')

    def _editor(self, request, action, text="", before=""):
        controls = f'<input name="subject"><textarea name="message">{escape(text)}</textarea>'
        return self._form(request, action, controls, before)

    def _too_long(self, request):
        if len(request.form["message"]) <= self.max_length:
            return None
        words = "Over the maximum allowed length ({} characters)." if self.language == "en-US" else "Zu lang ({})."
        errors = f'<div class="errorbox"><dd id="error_list">{words.format(self.max_length)}</dd></div>'
        return self._editor(request, "action=post2", before=errors)

    def _flooded(self, request):
        if self.flood_wait(request.user):
            request.user.last_wrote = self.now()
            return self._fatal(request, "post_WaitTime_broken", f"Less than {self.flood_seconds} seconds ago.")
        return None

    def _profile(self, name):
        return f'<a href="?action=profile;u={self.users[name].id}">{escape(name)}</a>'

    def _pager(self, link, start, size, total):
        ways = [("previous_page", start - size)] * (start > 0) + [("next_page", start + size)] * (start + size < total)
        return "".join(f'<a class="nav_page" href="{link}{at}"><span class="{way}"></span></a>' for way, at in ways)

    def _on_help(self, request):
        return self._page(request, "Welcome.")

    def _on_login(self, request, before=""):
        return self._form(request, "action=login2", '<input name="user"><input name="passwrd">', before)

    def _on_login2(self, request):
        if not (user := self.check_password(request.form["user"], request.form["passwrd"])):
            return self._on_login(request, '<div class="errorbox">Password incorrect</div>')
        if user.code:
            return redirect("index.php?action=logintfa", set_cookie("half", user.id))
        return redirect("index.php", self.open_session(request, user))

    def _on_logintfa(self, request):
        user = self.numbered(request.cookies["half"])
        assert not request.form.get("tfa_backup"), "that would turn the second factor off"
        if request.form.get("tfa_code") == user.code:
            return redirect("index.php", self.open_session(request, user))
        error = '<div class="login"><div class="error">Wrong code.</div></div>' * bool(request.form)
        return self._form(request, "action=logintfa", '<input name="tfa_code"><input name="tfa_backup">', error)

    def _on_logout(self, request):
        self.close_session(request)
        return redirect("index.php")

    def _on_profile(self, request):
        zone = f'<select name="timezone"><option selected>{request.user.zone}</option></select>'
        return self._form(request, "action=profile", zone + hidden({"time_format": request.user.date_format or ""}))

    def _on_suggest(self, request):
        stored = {user.id: user.name.replace("'", "&#39;") for user in self.users.values()}
        pattern = request.query["search"].lower().replace("e", "[eë]") + "*"  # the database overlooks accents
        found = [(number, name) for number, name in stored.items() if fnmatchcase(name.lower(), pattern)]
        items = "".join(f'<item id="{number}"><![CDATA[{name}]]></item>' for number, name in found)
        return Response(f'<?xml version="1.0"?><smf><items>{items}</items></smf>')

    def _on_thread(self, request):
        number, _, place = request.query["topic"].partition(".")
        topic, size = self.topic(number), self.posts_a_page
        posts = self.visible(topic, request.user)[:: -1 if self.shows_newest_first else 1]
        # An offset is cut down to the number of posts, so past a full last page there are none.
        at = min(int(place), len(posts)) if place.isdigit() else posts.index(topic.posts[0 if place == "msg0" else -1])
        start = at // size * size
        shown = "".join(self._post(request, post, topic.posts.index(post)) for post in posts[start : start + size])
        lock = f"?action=lock;topic={topic.id}.0;sa={'un' * topic.is_locked}lock;c0ffee={request.token}"
        is_starter = request.user and request.user.name == topic.posts[0].author
        tools = f'<a href="{lock}">Lock</a>' if is_starter else ""
        link, last = f"?topic={topic.id}.", (len(posts) - 1) // size + 1
        pages = page_links(start // size + 1, last, lambda page: f"{link}{(page - 1) * size}", "current_page")
        pager = f'<div class="pagelinks">{pages}{self._pager(link, start, size, len(posts))}</div>'
        return self._page(request, shown + pager + tools)

    def _post(self, request, post, number):
        return f"""<div class="{"approvebg" if post.is_queued else "windowbg"}"><div class="post_wrapper">
            <div class="poster"><h4>{self._profile(post.author)}</h4></div>
            <div class="keyinfo">{f'<span class="page_number">#{number}</span>' * bool(number)}
            <div class="postinfo"><a class="smalltext">{self.written(post.time, request.user)}</a></div></div>
            <div class="post"><div class="inner" id="msg_{post.id}">{rendered(post.source)}</div></div></div></div>"""

    def _on_lock(self, request):
        topic = self.topic(request.query["topic"].partition(".")[0])
        topic.is_locked = request.query["sa"] == "lock"
        return redirect(self.thread_url(topic))

    def _on_post(self, request):
        topic, (post, _) = self.topic(request.query["topic"].partition(".")[0]), self.post(request.query.get("msg"))
        if topic.is_locked:
            return self._fatal(request, "topic_locked", "This topic is locked.")
        if request.method == "GET":
            action = f"action=post;topic={topic.id}.0" + (f";msg={post.id}" if post else "")
            return self._editor(request, action, post.source if post else "")
        if refusal := self._too_long(request):
            return refusal
        if post:
            post.source = request.form["message"]
        elif refusal := self._flooded(request):
            return refusal
        else:
            self.add_reply(request.user, topic, request.form["message"])
        return redirect(self.thread_url(topic))

    def _on_pm(self, request):
        if "sa" not in request.query:
            return self._folder(request)
        if request.method == "GET":
            to = self.numbered(request.query.get("u"))
            controls = hidden({"to": f'"{to.name}"' if to else ""}) + '<textarea name="message"></textarea>'
            return self._form(request, "action=pm;sa=send2", controls)
        if refusal := self._too_long(request):
            return refusal
        to = self.numbered(request.form["recipient_to[]"])
        if not to.takes_pms or to.is_box_full or len(self.pms(to.name)) >= self.box_size:
            why = "Their inbox is full." if to.takes_pms else "They have blocked you."
            report = f'<div class="windowbg"><span class="error">{why}</span></div>'
            return self._editor(request, "action=pm;sa=send2", before=report)
        if refusal := self._flooded(request):
            return refusal
        self.send_pm(request.user.name, to.name, request.form["subject"], request.form["message"])
        return redirect("index.php?action=pm;f=inbox;done=sent")

    def _folder(self, request):
        user, folder, start = request.user, request.query["f"], int(request.query.get("start", 0))
        pms = self.sent_by(user) if folder == "sent" else self.pms(user.name)[::-1]
        pms = [self.pm(request.query["pmsg"], user)] if "pmsg" in request.query else pms
        rows = bodies = ""
        for pm in pms[start : start + self.pms_a_page]:
            rows += f"""<tr><td class="pm_time">{self.written(pm.time, user)}</td>
                <td class="pm_subject"><a>{escape(pm.subject)} <span class="new_posts">New</span></a></td>
                <td class="pm_from_to">{self._profile(pm.to if folder == "sent" else pm.sender)}</td>
                <td><input name="pms[]" type="checkbox" value="{pm.id}"></td></tr>"""
            bodies += f'<div class="inner" id="msg_{pm.id}">{rendered(pm.body)}</div>'
        pager = self._pager(f"?action=pm;f={folder};start=", start, self.pms_a_page, len(pms))
        table = f'<div id="personal_messages"><table><tr><th class="pm_time">Date</th></tr>{rows}</table></div>'
        action = "action=pm;sa=pmactions;" + "conversation;" * self.shows_conversations
        return self._form(request, action, table + bodies + pager)
