"""A forum on loopback that behaves as phpBB 3.3 does. See `StandInForum` for what a test can do with it.

with StandIn("Mod", "Ann", "Bob", now=clock, flood_seconds=15) as forum:
    thread = forum.start_thread("Mod")
    account = forum.log_in("Mod")
    forum.reply("Ann", thread, "[b]Vote: Bob[/b]")
    forum.fail(3, after=True)  # the third request from now takes effect, and its reply is lost
    assert [pm.subject for pm in forum.pms("Ann")] == ["Your role"]
"""

import re
from datetime import UTC, timedelta
from html import escape
from zoneinfo import ZoneInfo

from tests.venues.forum.stand_in_forum import Response, StandInForum, hidden, redirect, rendered

_PHP_LETTERS = {"%a": "D", "%b": "M", "%d": "d", "%m": "m", "%Y": "Y", "%H": "H", "%I": "h", "%M": "i", "%p": "A"}
_BAD_FORM = "The submitted form was invalid."


class StandIn(StandInForum):
    date_format = "%a %b %d, %Y %I:%M %p"
    # phpBB refuses a form in the second of its making. Unless this is set, forms are dated a second back, to save time.
    has_form_delay = False
    language = "en-gb"
    zone_line = 'All times are <span title="{1}">{0}</span>'
    flood_notice = "You cannot make another post so soon after your last."
    min_length = 1
    max_links = max_smilies = 0  # no limit
    max_font_size = 200
    allows_links = True
    edit_time = timedelta.max  # how long a post may be edited

    def thread_url(self, topic):
        return f"{self.url}viewtopic.php?t={topic.id}"

    def answer(self, request):
        mode = request.query.get("mode")
        if request.path == "/viewtopic.php":
            return self._thread(request)
        if request.path in ("/", "/index.php"):
            return self._page(request, "<h2>Board index</h2>")
        if request.path not in ("/ucp.php", "/posting.php"):
            return Response("<html><body>No such page.</body></html>", 404)
        if mode == "login" and request.method == "POST":
            return self._log_in(request)
        if not request.user:
            return self._login_form(request)
        if mode in ("login", "logout"):
            if mode == "logout" and request.query.get("sid") == request.token:
                self.close_session(request)
            return redirect("./index.php")
        pages = {"reply": self._reply, "edit": self._edit, "compose": self._compose, "view": self._pm}
        return (pages | {"personal": self._settings}).get(mode, self._folder)(request)

    def _page(self, request, content, head="", status=200):
        user = request.user
        zone = user.zone if user else "UTC"
        offset = self.now().astimezone(ZoneInfo(zone)).isoformat()[-6:].replace("+00:00", "")
        title = zone.replace("St_", "St. ")  # phpBB shows a zone's name as its language spells it
        menu = '<a href="./ucp.php?mode=login">Login</a>'
        if user:
            menu = f"""<div id="username_logged_in"><span class="username">{escape(user.name)}</span>
                <a href="./ucp.php?mode=logout&amp;sid={request.token}">Logout</a></div>"""
        text = f"""<!DOCTYPE html><html lang="{self.language}">
            <head><meta charset="utf-8"><title>Stand-in</title>{head}</head>
            <body id="phpbb">{menu}<div id="page-body">{content}</div>
            <div id="page-footer">{self.zone_line.format(f"UTC{offset}", title)}</div></body></html>"""
        return Response(text, status)

    def _notice(self, request, text, onward=None, status=200):
        head = f'<meta http-equiv="refresh" content="3; url={escape(onward)}">' if onward else ""
        return self._page(request, f'<div id="message"><p>{text}</p></div>', head, status)

    def _form(self, request, action, controls, error=""):
        made = int(self.now().timestamp()) - (not self.has_form_delay)
        tokens = hidden({"creation_time": made, "form_token": f"{request.token}-{made}"})
        problem = f'<p class="error">{error}</p>' if error else ""
        return self._page(request, f'<form method="post" action="{escape(action)}">{problem}{controls}{tokens}</form>')

    def _is_sound(self, request):
        made = request.form.get("creation_time", "0")
        age = int(self.now().timestamp()) - int(made)
        return request.form.get("form_token") == f"{request.token}-{made}" and 0 < age <= 7200

    def _profile(self, name):
        link = f"./memberlist.php?mode=viewprofile&amp;u={self.users[name].id if name in self.users else 1}"
        return f'<a class="username" href="{link}">{escape(name)}</a>'

    def _pager(self, link, start, size, total):
        items = [
            f'<li class="active"><span>{number}</span></li>'
            if at == start
            else f'<li><a href="{link}&amp;start={at}">{number}</a></li>'
            for number, at in enumerate(range(0, total, size), 1)
            if abs(at - start) <= 2 * size or not 0 < at < total - size  # the first, the last and the nearest
        ]
        if start:
            items.insert(0, f'<li><a rel="prev" href="{link}&amp;start={max(0, start - size)}">Previous</a></li>')
        if start + size < total:
            items.append(f'<li><a rel="next" href="{link}&amp;start={start + size}">Next</a></li>')
        pages = f"<ul>{''.join(items)}</ul>" if total > size else "Page <strong>1</strong> of <strong>1</strong>"
        return f'<div class="pagination">{total} posts &bull; {pages}</div>'

    # Logging in

    def _login_form(self, request, error="", captcha=False):
        controls = '<input name="username"><input type="password" name="password">'
        controls += '<input name="confirm_code">' * captcha + '<input type="submit" name="login" value="Login">'
        return self._form(request, "./ucp.php?mode=login", controls, error)

    def _log_in(self, request):
        if not self._is_sound(request) or "login" not in request.form:
            return self._login_form(request, _BAD_FORM)
        known = self.named(request.form["username"])
        if known and known.failed_logins >= 3:
            return self._login_form(request, "Too many attempts. Solve the CAPTCHA too.", captcha=True)
        if not (user := self.check_password(request.form["username"], request.form["password"])):
            return self._login_form(request, "That is an incorrect password.")
        return redirect("./index.php", self.open_session(request, user))

    def _settings(self, request):
        php = re.sub("%.", lambda code: _PHP_LETTERS[code[0]], request.user.date_format or self.date_format)
        return self._form(request, "./ucp.php", hidden({"dateformat": php, "tz": request.user.zone}))

    # Threads

    def _thread(self, request):
        wanted, topic = self.post(request.query.get("p"))
        if not (topic := topic or self.topic(request.query.get("t"))):
            return self._notice(request, "There is no such topic.", status=404)
        if topic.is_members_only and not request.user:
            return self._login_form(request)
        posts, size = self.visible(topic, request.user), self.posts_a_page
        start = posts.index(wanted) // size * size if wanted in posts else int(request.query.get("start", 0))
        start = start if start < len(posts) else (len(posts) - 1) // size * size
        pager = self._pager(f"./viewtopic.php?t={topic.id}", start, size, len(posts))
        shown = "".join(self._post(request, post) for post in posts[start : start + size])
        head = f'<link rel="canonical" href="{self.thread_url(topic)}{f"&amp;start={start}" if start else ""}">'
        return self._page(request, f'<h2 class="topic-title">{escape(topic.title)}</h2>{pager}{shown}', head)

    def _post(self, request, post):
        exact = post.time.astimezone(UTC).isoformat(timespec="seconds")
        return f"""<div id="p{post.id}" class="post"><dl class="postprofile"><dt>{self._profile(post.author)}</dt></dl>
            <div class="postbody"><p class="author">by {self._profile(post.author)} &raquo;
            <time datetime="{exact}">{self.written(post.time, request.user)}</time></p>
            {'<p class="post-notice unapproved">This post awaits approval.</p>' * post.is_queued}
            <div class="content">{rendered(post.source)}</div>
            {'<div class="notice">Last edited by its author.</div>' * post.is_edited}</div></div>"""

    def _editor(self, request, action, extra="", text="", error=""):
        controls = f"""{extra}<input name="subject" value=""><textarea name="message">{escape(text)}</textarea>
            <input type="submit" name="preview" value="Preview"><input type="submit" name="post" value="Submit">"""
        return self._form(request, action, controls, error)

    def _objection(self, request, *, floods=True):
        if not self._is_sound(request):
            return _BAD_FORM
        if breaches := list(self._breaches(request.form.get("message", "").strip())):
            if self.language.startswith("en"):
                return "<br>".join(words.format(*numbers) for words, *numbers in breaches)
            return "<br>".join(f"Nie wolno: {' czy '.join(map(str, numbers))}." for _, *numbers in breaches)
        if floods and self.flood_wait(request.user):
            return self.flood_notice
        return ""

    def _breaches(self, text):
        """The same limits hold for posts, edits and PMs. A text is measured with its HTML entities."""
        length, shown = len(escape(text).replace("&#x27;", "'")), rendered(text)
        links = shown.count("<a ") + len(re.findall(r'(?<!")https?://', shown))
        if length > self.max_length:
            yield "It contains {} characters. The maximum number of allowed characters is {}.", length, self.max_length
        elif length < self.min_length:
            yield "It contains {} characters. Please enter at least {} characters.", length, self.min_length
        else:
            if not self.allows_links and "[url" in text:
                yield "This is not allowed: {}.", "[url]"
            if self.allows_links and 0 < self.max_links < links:
                yield "The number of URLs allowed is {}.", self.max_links
            if 0 < self.max_smilies < shown.count('class="smilies"'):
                yield "The number of smilies allowed is {}.", self.max_smilies
            if any(int(size) > self.max_font_size for size in re.findall(r"font-size:(\d+)", shown)):
                yield "Use fonts up to size {}.", self.max_font_size

    def _stored(self, request):
        """Quotes that lie more than three deep are deleted, and nothing is said."""
        kept, depth = "", 0
        for piece in re.split(r"(\[/?quote[^]]*])", request.form["message"].strip()):
            depth += piece.startswith("[quote")
            kept += piece * (depth <= 3)
            depth -= piece == "[/quote]"
        return kept

    def _reply(self, request):
        topic = self.topic(request.query.get("t"))
        if not topic or topic.is_locked:
            return self._notice(request, "This topic is locked." if topic else "There is no such topic.")
        latest, error = str(topic.posts[-1].id), ""
        is_sent = "post" in request.form and request.form.get("topic_cur_post_id", latest) == latest
        if not is_sent or (error := self._objection(request)):
            action = f"./posting.php?mode=reply&t={topic.id}"
            return self._editor(request, action, hidden({"topic_cur_post_id": latest}), error=error)
        return self._posted(request, self.add_reply(request.user, topic, self._stored(request)), topic)

    def _edit(self, request):
        (post, topic), error = self.post(request.query.get("p")), ""
        if not post or post.author != request.user.name or topic.is_locked or self.now() - post.time > self.edit_time:
            return self._notice(request, "You cannot edit this post.")
        if "post" not in request.form or (error := self._objection(request, floods=False)):
            return self._editor(request, f"./posting.php?mode=edit&p={post.id}", text=post.source, error=error)
        post.source, post.is_edited = self._stored(request), post is not topic.posts[-1]
        return self._posted(request, post, topic)

    def _posted(self, request, post, topic):
        if post.is_queued:
            return self._notice(request, "A moderator must approve this first.", self.thread_url(topic))
        return redirect(f"{self.url}viewtopic.php?p={post.id}#p{post.id}")

    # PMs

    def _compose(self, request):
        addressed = re.findall(r"address_list\[u]\[(\d+)]", " ".join(request.form))
        to = self.numbered(request.query.get("u") or next(iter(addressed), None))
        to, error = to or self.named(request.query.get("username", "")), ""
        if to and not to.takes_pms:
            to, error = None, "Some users couldn’t be added as they have disabled private message receipt."
        elif not to and ("username" in request.query or request.form):
            error = "The requested users to be added do not exist."
        if error or "post" not in request.form or (error := self._objection(request)):
            recipient = to and f"<ul class='recipients'><li>{self._profile(to.name)}</li></ul>"
            extra = recipient + hidden({f"address_list[u][{to.id}]": "to"}) if to else ""
            return self._editor(request, "./ucp.php?i=pm&mode=compose&action=post", extra, error=error)
        pm = self.send_pm(request.user.name, to.name, request.form["subject"][:120], self._stored(request))
        return self._notice(request, "The message is sent.", f"{self.url}ucp.php?i=pm&mode=view&p={pm.id}")

    def _folder(self, request):
        user, folder = request.user, request.query.get("folder", "inbox")
        if request.form.get("mark_option") == "delete_marked":
            return self._delete(request)
        self.deliver(user.name)
        pms = [pm for pm in self.sent_by(user) if (pm.is_fetched or pm.is_delivered) == (folder == "sentbox")]
        if folder == "inbox":
            pms = [pm for pm in reversed(self.pms(user.name)) if pm.is_delivered]
        start = int(request.query.get("start", 0))
        rows = "".join(self._row(pm, user, folder) for pm in pms[start : start + self.pms_a_page])
        full = f"Folder is {100 * len(pms) // self.box_size}% full ({len(pms)} out of {self.box_size} stored)"
        pager = self._pager(f"./ucp.php?i=pm&amp;folder={folder}", start, self.pms_a_page, len(pms))
        held = '<div class="notice"><p>PMs are on hold. <a href="./ucp.php?i=pm&amp;release=1">Release</a></p></div>'
        held *= not all(pm.is_delivered for pm in self.pms(user.name))
        listing = f'<p>{full}</p>{held}<ul class="pmlist">{rows}</ul>{pager}'
        listing += hidden({"cur_folder_id": folder}) * bool(pms)
        return self._page(request, f'<form id="viewfolder" action="./ucp.php?i=pm">{listing}</form>')

    def _delete(self, request):
        """It asks first, and deletes only what is in the form's folder."""
        if request.form.get("confirm") != "Yes":
            yes = '<input type="submit" name="confirm" value="Yes">'
            return self._form(request, "./ucp.php?i=pm", hidden(request.form) + yes)
        assert request.form["cur_folder_id"] == "sentbox"
        marked = [id for name, id in request.form.items() if name.startswith("marked_msg_id[")]
        for pm in self.sent_by(request.user):
            pm.is_copy_deleted = str(pm.id) in marked and (pm.is_fetched or pm.is_delivered)
        return self._notice(request, "Messages successfully deleted.")

    def _row(self, pm, user, folder):
        title = f'<a class="topictitle" href="./ucp.php?i=pm&amp;mode=view&amp;p={pm.id}">{escape(pm.subject)}</a>'
        if pm.is_withdrawn:
            title = '<a class="topictitle" href="./ucp.php">Delete message</a><span class="error">Removed.</span>'
        time = self.written(pm.time, user)
        details = f'To {self._profile(pm.to)}</div></dt><dd class="info"><span>Sent: {time}</span></dd>'
        if folder == "inbox":
            details = f"by {self._profile(pm.sender)} &raquo; {time}</div></dt>"
        return f"""<li class="row"><dl><dt><div class="list-inner">{title}<br>{details}
            <dd><input type="checkbox" name="marked_msg_id[]" value="{pm.id}"></dd></dl></li>"""

    def _pm(self, request):
        pm = self.pm(request.query.get("p"), request.user)
        if not pm or pm.is_withdrawn:
            return self._notice(request, "That message is not there.")
        pm.is_read |= pm.to == request.user.name
        notice = '<div class="notice">Last edited by its sender.</div>' * pm.is_edited
        to = "&nbsp;".join(map(self._profile, (pm.to, *pm.also_to)))
        body = f'<p class="author">From: {self._profile(pm.sender)}<br>To: {to}</p>'
        body += f'<div class="content">{rendered(pm.body)}</div>'
        return self._page(request, f'<div id="post-{pm.id}" class="post pm">{body}{notice}</div>')
