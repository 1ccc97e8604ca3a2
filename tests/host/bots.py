"""Players who know only the thread, their own PMs and who is alive."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

_TIME = re.compile(r"(?i)(?:deadline(?: is|:| moves to)|by) \w{3} (\d+ \w{3} \d{4}, \d\d:\d\d) UTC")
_OPENS = re.compile(r"in private, from \w{3} (\d+ \w{3} \d{4}, \d\d:\d\d) UTC")
_CHOICE = re.compile(r"send me: (\w+: .*)(?:\n(?!As |To pass|You can choose).*)*(?:\nYou can choose from: (.*))?")


def plain(text):
    return re.sub(r"\[/?(?:b|i|u|color|size|url|quote|code|list)\b[^\]]*\]", "", text)


def time_of(text):
    return datetime.strptime(text, "%d %b %Y, %H:%M").replace(tzinfo=UTC)


@dataclass
class Played:
    """What was sent in time during one phase or round, as a moderator would paste it."""

    phase: str
    lines: list = field(default_factory=list)  # night actions or private votes
    votes: list = field(default_factory=list)
    day_actions: list = field(default_factory=list)
    shots: list = field(default_factory=list)


class Bots:
    def __init__(self, game, host, chance, names):
        self.game, self.host, self.chance, self.names = game, host, chance, names
        self.days_thread = game.thread
        self.played, self.read_to, self.has_acted_by_day = [], dict.fromkeys(names, 0), set()

    @property
    def posts(self):
        replies = [post for topic in self.game.forum.topics.values() for post in topic.posts[1:]]
        return [plain(post.source) for post in sorted(replies, key=lambda post: post.id) if post.author == "Mod"]

    @property
    def living(self):
        return [seat.name for seat in self.game.state.living]

    def mail(self, name):
        return [plain(body) for body in self.game.received(name)]

    def pm(self, name, text):
        self.game.write_to_mod(name, text, "Re: mafia")

    def forms(self, name, when):
        return re.findall(rf"{when}, send me: (.*)", "\n".join(self.mail(name)))

    def filled(self, form, name, targets=None):
        targets = targets or [other for other in self.living if other != name]
        picks = iter(self.chance.sample(targets, len(targets)) * 2)
        return re.sub(r"PLAYER|CARD|center N", lambda _: next(picks), form)

    def confirm(self):
        """Half of them as their PM asks, and half in the thread."""
        for place, name in enumerate(self.names):
            title = re.search(r"(?:Your role|You were dealt): ([^(\n]*)", self.mail(name)[0])[1]
            self.pm(name, title) if place % 3 == 0 else self.game.say(name, "/confirm")

    def deadline(self):
        """The latest that was announced, which must be the true one."""
        told = time_of(_TIME.findall("\n".join(self.posts))[-1])
        assert told == self.game.state.deadline.replace(second=0, microsecond=0)
        return self.game.state.deadline

    def let_time_run_out(self, late):
        """Someone is always late, and the host may sleep on for long after."""
        if "ends early" in self.posts[-1] and self.chance.random() < 0.5:
            for name in self.living:
                self.pm(name, "done")
            return
        self.game.clock.time = self.deadline()
        self.game.clock.advance(seconds=70)
        late()
        self.game.clock.advance(hours=self.chance.choice([0, 30]))

    def night(self):
        self.played.append(now := Played("night"))
        number, sent = self.game.state.number, {}
        for name in self.living:
            if order := self._order(name, number):
                sent[name] = order
                self.pm(name, order)
        self.host.catch_up()
        for name, order in sent.items():
            if "Understood" in self.mail(name)[-1]:
                now.lines += order.split("\n")
            else:
                assert not self.game.opened.game.rules.unattended, (order, self.mail(name))
                self.pm(name, "no action")
        self.read_to = {name: len(self.mail(name)) for name in self.names}
        self.let_time_run_out(lambda: [self.pm(name, "no action") for name in list(sent)[:1]])

    def _order(self, name, night):
        news = "\n".join(self.mail(name)[self.read_to[name] :])
        if "Your choice" in news:
            choices = _CHOICE.findall(news.split("Your choice")[-1])
            lines = [self._chosen(form, name, targets.split(", ")) for form, targets in choices]
            return "\n".join(lines) if self.chance.random() < 0.85 else None
        forms = self.forms(name, "At night" if night else "Before the game")
        if not forms or self.chance.random() < 0.15:
            return None
        partners = re.findall(r"(?m)^- (\w+): ", self.mail(name)[0])
        return self.filled(
            self.chance.choice(forms), name, [one for one in self.living if one not in (name, *partners)]
        )

    def _chosen(self, form, name, targets):
        form = re.sub(r"left\W+(?:or )?right", "left", form)
        fitting = [target for target in targets if target.startswith("center") == ("center N" in form)]
        return self.filled(form, name, fitting or targets)

    def day(self):
        self.played.append(now := Played("day"))
        self._act_by_day(now)
        if self.game.state.phase != "day":
            return
        living, opening = self.living, next(post for post in reversed(self.posts) if re.search(r"Day \d+ begins", post))
        favourite = self.chance.choice(living)
        votes = [(name, self.chance.choice([favourite, favourite, living[0]])) for name in living]
        if "in private" in opening:
            self._vote_in_private(now, opening, votes)
            return
        link = re.search(r"Votes count only in \[url=(.*?)\]", "".join(self.game.posted))
        thread = link[1] if link else self.days_thread

        def vote(voter, target):
            self.game.clock.advance(seconds=2)
            self.game.forum.reply(voter, thread, f"[b][color=red]Vote: {target}[/color][/b]")

        has_deadline = "Deadline" in opening
        now.votes = votes if has_deadline else [*votes, *((name, favourite) for name in living)]
        for voter, target in now.votes:
            vote(voter, target)
        if has_deadline:
            self.let_time_run_out(lambda: [vote(name, living[-1]) for name in living])

    def _act_by_day(self, now):
        for name in self.living:
            forms = [form for form in self.forms(name, "By day") if "pardon" not in form]
            if forms and name in self.living and name not in self.has_acted_by_day:
                self.has_acted_by_day.add(name)
                now.day_actions.append(order := self.filled(forms[0], name))
                self.pm(name, order)
                self.host.catch_up()
                self.game.clock.advance(minutes=2)

    def _vote_in_private(self, now, opening, votes):
        if opens := _OPENS.search(opening):
            self.pm(votes[0][0], f"vote {votes[-1][0]}")
            self.game.clock.time = time_of(opens[1])
            self.game.clock.advance(minutes=1)
            self.host.catch_up()
            assert "does not count" in self.mail(votes[0][0])[-1] and "Voting is open" in self.posts[-1]
        for voter, target in votes[1:]:
            self.pm(voter, f"vote {target}")
            now.lines.append(f"{voter}: vote {target}")
        self.let_time_run_out(lambda: self.pm(votes[0][0], f"vote {votes[1][0]}"))

    def last_shots(self):
        """Whether anyone had been asked for one."""
        asked = [name for name in self.names if "take one player with you. Reply" in self.mail(name)[-1]]
        for name in asked:
            self.played[-1].shots.append((name, target := self.chance.choice(self.living)))
            self.pm(name, f"shoot {target}")
        return bool(asked)
