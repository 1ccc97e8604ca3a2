"""Answers as we believe XenForo 2 does. It was not compared with the real software."""

import re
from collections import defaultdict
from dataclasses import replace
from html import escape
from urllib.parse import quote

from tests.venues.forum.stand_in_forum import Response, StandInForum, hidden, page_links, redirect, rendered, set_cookie


class XenforoStandIn(StandInForum):
    max_length = 10_000
    writes_to_itself = False  # up to 2.2, only with an add-on
    refuses_beforehand = True  # on the form for a PM to a member who would not get it
    has_short_urls = True  # a new board has not
    threads_route = "threads"  # what a route filter has made of it
    has_own_theme = False  # which says nothing in its <html> tag, and has other markup for a post

    def __init__(self, *arguments, **keys):
        self.pm_replies = defaultdict(list)  # by the PM's id
        super().__init__(*arguments, **keys)

    def thread_url(self, topic):
        return f"{self.url}{'' if self.has_short_urls else 'index.php?'}{self.threads_route}/a-game.{topic.id}/"

    def reply_in(self, pm, author, body):
        self.pm_replies[pm.id].append((author, self.now(), body))

    def answer(self, request):
        """The pages are written with short URLs, and get the board's own here."""
        if request.path == "/index.php":
            request = replace(request, path="/" + next(iter(request.query), ""))
        elif request.path != "/" and not self.has_short_urls:
            return Response("<html><body>The web server has no such file.</body></html>", 404)
        page = self._routed(replace(request, path=request.path.replace(f"/{self.threads_route}/", "/threads/")))
        front = "/" if self.has_short_urls else "/index.php?"
        headers = [(name, re.sub("^/", front, text) if name == "Location" else text) for name, text in page.headers]
        return Response(re.sub(r'((?:href|action)=")/', rf"\1{front}", page.text), page.status, headers)

    def _routed(self, request):
        if request.method == "POST" and request.user and request.form.get("_xfToken") != request.token:
            return self._error(request, "Security error.")
        routes = {
            r"/": lambda request: self._page(request, "Welcome."),
            r"/login/(?:login)?": self._log_in,
            r"/login/two-step": self._second_step,
            r"/threads/(?:[\w-]+\.)?(\d+)/(?:page-(\d+))?": self._thread,
        }
        for_members = {
            r"/logout/": self._log_out,
            r"/threads/(\d+)/(?:add-)?reply": self._reply,
            r"/posts/(\d+)/edit": self._edit,
            r"/members/(?:(?:[^/]+\.)?(\d+)/)?": self._member,
            r"/conversations/add": self._start,
            r"/conversations/(?:page-(\d+))?": self._list,
            r"/conversations/(?:talk\.)?(\d+)/": self._conversation,
        }
        for pattern, route in (routes | (for_members if request.user else {})).items():
            if found := re.fullmatch(pattern, request.path):
                return route(request, *found.groups())
        return self._page(request, "You must be logged-in to do that.", status=403)

    def _page(self, request, content, template="page", status=200, key=""):
        menu = '<a href="/login/">Log in</a>'
        if user := request.user:
            menu = f'<a class="p-navgroup-link--user"><span class="p-navgroup-linkText">{escape(user.name)}</span></a>'
        about = f"""data-logged-in="{str(bool(user)).lower()}" data-template="{template}" data-content-key="{key}"
            data-csrf="{request.token}" """ * (not self.has_own_theme)
        text = f"""<html id="XF" {about}><body>{menu}<div class="p-body-pageContent">{content}</div>
            {hidden({"_xfToken": request.token})}</body></html>"""
        return Response(text, status)

    def _error(self, request, text):
        return self._page(request, f'<div class="blockMessage">{text}</div>', status=400)

    def _form(self, request, action, controls):
        return self._page(request, f'<form action="{action}">{controls}{hidden({"_xfToken": request.token})}</form>')

    def _editor(self, request, action, text=""):
        plain = f'<noscript><textarea name="message">{escape(text)}</textarea></noscript>'
        return self._form(request, action, f'<textarea name="message_html"></textarea>{plain}')

    def _objection(self, request):
        assert "message_html" not in request.form, "the forum would take that instead of the BBCode"
        if len(request.form["message"]) > self.max_length:
            return self._error(request, f"Please enter a message with no more than {self.max_length} characters.")
        wait = self.flood_wait(request.user)
        return wait and self._error(request, f"You must wait at least {wait:.0f} seconds before this action.")

    def _name(self, name):
        return f'<a class="username" data-user-id="{self.users[name].id}">{escape(name)}</a>'

    def _message(self, author, time, source, extra=""):
        stamp = f'<time datetime="{time:%Y-%m-%dT%H:%M:%S%z}"></time>'
        head = '<a href="post-1">{}</a>' if self.has_own_theme else '<header class="message-attribution">{}</header>'
        return f"""<article class="message" data-author="{escape(author)}" {extra}>
            <h4 class="message-name">{self._name(author)}</h4>{head.format(stamp)}
            <div class="message-body"><div class="bbWrapper">{rendered(source)}</div></div>"""

    def _log_in(self, request):
        if not request.form:
            return self._form(request, "/login/login", '<input name="login"><input name="password">')
        if not (user := self.check_password(request.form["login"], request.form["password"])):
            return self._error(request, "Incorrect password.")
        if user.code:
            return redirect("/login/two-step", set_cookie("half", user.id))
        return redirect("/", self.open_session(request, user))

    def _second_step(self, request):
        user = self.numbered(request.cookies["half"])
        if request.form.get("code") == user.code and request.form["provider"] == "totp":
            return redirect("/", self.open_session(request, user))
        return self._form(request, "/login/two-step", '<input name="code">' + hidden({"provider": "totp"}))

    def _log_out(self, request):
        if request.query["t"] == request.token:
            self.close_session(request)
        return redirect("/")

    def _thread(self, request, number, page):
        posts, size = self.visible(self.topic(number), request.user), self.posts_a_page
        last = (len(posts) - 1) // size + 1
        page = min(int(page or 1), last)
        shown = "".join(
            self._message(post.author, post.time, post.source, f'id="js-post-{post.id}"')
            + f'<ul class="message-attribution-opposite"><li><a href="post-{post.id}">#{place}</a></li></ul>'
            + '<div class="messageNotice--moderated">Awaiting approval.</div>' * post.is_queued
            + "</article>"
            for place, post in list(enumerate(posts, 1))[(page - 1) * size : page * size]
        )
        link = f"/{self.threads_route}/a-game.{number}/page-{{}}".format
        earlier = f'<a class="pageNav-jump--prev" href="{link(page - 1)}">Prev</a>' * (page > 1)
        pages = page_links(page, last, link, "pageNav-page--current")
        return self._page(request, f'{shown}<nav class="pageNav">{earlier}{pages}</nav>', key=f"thread-{number}")

    def _reply(self, request, number):
        if (topic := self.topic(number)).is_locked:
            return self._error(request, "This thread is closed.")
        if not request.form:
            return self._editor(request, f"/threads/{number}/add-reply")
        if refusal := self._objection(request):
            return refusal
        self.add_reply(request.user, topic, request.form["message"])
        return redirect(self.thread_url(topic))

    def _edit(self, request, number):
        post, topic = self.post(number)
        if not request.form:
            return self._editor(request, f"/posts/{number}/edit", post.source)
        post.source = request.form["message"]
        return redirect(self.thread_url(topic))

    def _member(self, request, number):
        if not (user := self.numbered(number) if number else self.named(request.query["username"])):
            return self._error(request, "No such member.")
        if not number:
            slug = quote(re.sub(r"\W+", "-", user.name.lower()))
            return redirect(f"/members/{slug}.{user.id}/")
        if user.hides_profile:
            return self._error(request, "This member limits who may view their full profile.")
        return self._page(request, f'<h1 class="memberHeader-name">{self._name(user.name)}</h1>')

    def _start(self, request):
        to = self.named(request.form.get("recipients", request.query.get("to", "") * self.refuses_beforehand))
        if to is request.user and not self.writes_to_itself:
            return self._error(request, "You cannot start a conversation with yourself.")
        if to and not to.takes_pms:
            return self._error(request, "You may not start a conversation with the following recipients.")
        if not request.form:
            return self._editor(request, "/conversations/add")
        if refusal := self._objection(request):
            return refusal
        pm = self.send_pm(request.user.name, to.name, request.form["title"], request.form["message"])
        return redirect(f"/conversations/talk.{pm.id}/")

    def _list(self, request, page):
        pms = [pm for pm in reversed(self.all_pms) if request.user.name in (pm.sender, pm.to)]
        pms.sort(key=lambda pm: self._said_in(pm)[-1][1], reverse=True)
        page, size = int(page or 1), self.pms_a_page
        rows = "".join(
            f"""<div class="structItem--conversation" data-author="{escape(pm.sender)}">
            <a class="structItem-title" href="/conversations/talk.{pm.id}/unread">{escape(pm.subject)}</a>
            <ul class="structItem-parts"><li>{self._name(pm.sender)} {self._name(pm.to)}</li>
            <li class="structItem-startDate"><time datetime="{pm.time.isoformat()}"></time></li></ul>
            <div class="structItem-cell--meta"><dl><dt>Replies</dt><dd>{len(self.pm_replies[pm.id])}</dd></dl></div>
            <time class="structItem-latestDate" datetime="{self._said_in(pm)[-1][1].isoformat()}"></time></div>"""
            for pm in pms[(page - 1) * size : page * size]
        )
        later = f'<a class="pageNav-jump--next" href="/conversations/page-{page + 1}">Next</a>' * (
            page * size < len(pms)
        )
        return self._page(request, rows + later, "conversation_list")

    def _conversation(self, request, number):
        pm = self.pm(number, request.user)
        pm.is_read |= pm.to == request.user.name
        return self._page(request, "".join(self._message(*said) + "</article>" for said in self._said_in(pm)))

    def _said_in(self, pm):
        return [(pm.sender, pm.time, pm.body), *self.pm_replies[pm.id]]
