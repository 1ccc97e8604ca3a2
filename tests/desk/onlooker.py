"""Somebody who watches the moderator's screen while every page is opened, and no dashed button is pressed."""

import os
import re
from collections import deque
from functools import lru_cache
from random import Random
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import lxml.html

from tests.desk.client import Client
from tests.helpers import IS_THOROUGH

_GAME = "/g/game.toml/"
_TYPED = {
    "actions": "Ann: protect Bob",
    "ballots": "Ann: vote Bob",
    "message": "Sleep well.",
    "nickname": "Tug",
    "pms": "Ann: confirmed",
    "story": "Fog rolls in.",
    "substitute": "Uma",
    "until": "2 days",
    "when": "in 3 days",
    "words": "investigate Bob",
}
# What these do cannot be taken back by putting the folder back. A game's story presses those that it needs.
_NOT_PRESSED = {("commit", "send"), ("commit", "record"), ("do", "send"), ("do", "start")}


class Onlooker(Client):
    """`seen` has each request with its answer, in which only the forum's address is changed: its port is random."""

    def __init__(self, state, forum):
        self.seen, self._folder, self._forum = [], state.folder, urlsplit(forum).netloc
        super().__init__(state)

    def fetch(self, address, **options):
        answer = super().fetch(address, **options)
        whole = f"{answer.status}\n{answer.location}\n{answer.text}".replace(self._forum, "FORUM")
        self.seen.append((f"{options.get('method', 'GET')} {address}".replace(self._forum, "FORUM"), whole))
        return answer

    def read_in_private(self, button):
        """The moderator asks for a secret, and the onlooker looks away."""
        self.reveal(button)
        self.seen.pop()

    def walk(self, seed):
        """From each address that the desk has, along every link and form. The game is left as it was.

        The short walk opens each page once and sends its first form, and tries only a few of the templates' pages.
        """
        rules = [rule.rule for rule in self._http.application.url_map.iter_rules() if rule.endpoint != "static"]
        known = [rule.replace("<game>", "game.toml") for rule in rules]
        waiting = deque(("GET", address, ()) for address in known if "<" not in address)
        random, done, kept = Random(seed), set(), _files_in(self._folder)
        while waiting:
            method, address, fields = waiting.popleft()
            parts = urlsplit(address)
            kind = (method, parts.path, IS_THOROUGH and (frozenset(parse_qs(parts.query)), _kind_of(fields)))
            if kind in done:
                continue
            done.add(kind)
            if IS_THOROUGH or parts.path in known or random.random() < 0.05:
                waiting += self._follow(method, address, fields, random, kept)

    def _follow(self, method, address, fields, random, kept):
        data = urlencode(fields).replace("FORUM", self._forum)
        answer = self.fetch(address, method=method, data=data, content_type="application/x-www-form-urlencoded")
        has_changed = method == "POST" and answer.location
        while answer.location:
            address = urljoin(address, answer.location).partition("#")[0]
            answer = self.fetch(address)
        page = self.seen[-1][1]
        if method == "GET" and "data-live-seconds" in page:
            self.fetch(address, headers={"X-Live": "1"})
        if has_changed:
            _put_back(self._folder, kept)
        return [] if has_changed or "<main" not in page else _ways_on(page, address, random.random())


def _files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def _put_back(folder, kept):
    now = _files_in(folder)
    for path in now.keys() - kept.keys():
        path.unlink()
    for path, (content, time) in kept.items() - now.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, ns=(time, time))


def _kind_of(fields):
    """Which fields are filled in, for which player, and which button is pressed."""
    return frozenset((name, value if name in ("do", "player") else "") for name, value in fields)


@lru_cache(maxsize=500)  # the second game has the same pages
def _ways_on(page, address, seed):
    html, random, found = lxml.html.fromstring(page[page.index("<html") :]), Random(seed), []
    for control in html.find_class("reveal"):
        assert control.text_content().strip().startswith("Show"), f"{address} has a dashed button that does not ask"
    for link in html.xpath("//a[@href][not(contains(@class, 'reveal'))]/@href | //iframe/@src"):
        if (target := urljoin(address, link).partition("#")[0]).startswith("/"):
            found.append(("GET", target, ()))
    is_about_the_game = address.startswith(_GAME) and not re.match("login", address.removeprefix(_GAME))
    for form in html.forms if is_about_the_game else ():
        action = urljoin(address, form.get("action", ""))
        for button in form.xpath(".//button[not(@type='button')][not(@disabled)]"):
            pressed = ((button.get("name"), button.get("value")),) if button.get("name") else ()
            for fields in (_filled(form, random), tuple(form.form_values()), *_for_each_player(form)):
                if _NOT_PRESSED.isdisjoint(fields := fields + pressed):
                    is_posted = form.method == "POST"
                    target = action if is_posted else f"{urlsplit(action).path}?{urlencode(fields)}"
                    found.append((form.method, target, tuple(one for one in fields if one[1]) if is_posted else ()))
    return found


def _for_each_player(form):
    """With the first of any choices, and nothing typed but an action's verb."""
    first = {radio.get("name"): radio.get("value") for radio in reversed(form.xpath(".//*[@type='radio']"))}
    first |= {"verb": "kill"} if form.xpath(".//*[@name='verb']") else {}
    for player in form.xpath(".//select[@name='player']/option/@value"):
        yield tuple((dict(form.form_values()) | first | {"player": player}).items())


def _filled(form, random):
    """What is in sight and empty gets a value."""
    fields = dict(form.form_values())
    for control in form.xpath(".//*[@name][not(ancestor::details[not(@open)])][not(self::button)]"):
        name = control.get("name")
        values = control.xpath("option/@value | self::*[@type='checkbox' or @type='radio']/@value")
        offered = [value for value in values if value]
        if not fields.get(name):
            fields[name] = random.choice(offered) if offered else _TYPED.get(name, "")
    return tuple(fields.items())
