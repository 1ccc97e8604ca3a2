"""The two forums. Each marks an edited post as the real one does, and MyBB joins a reply to its author's last post."""

from tests.venues.forum.stand_in import StandIn
from tests.venues.forum.stand_ins.mybb import MybbStandIn


class _Played:
    """What members do in the thread. It is reached through `network.py`, at an address that never changes."""

    box_size = 500
    pms_a_page = 10

    def __init__(self, *names, **settings):
        super().__init__(*names, **settings)
        self._server.server_close()
        self.url = "https://forum.example/"
        self.edit_times = {}

    def marks_an_edit(self, post, thread):
        return True

    def write(self, author, thread, body):
        """Gives the post that holds the text."""
        if not self.joins(author, self.topics[thread]):
            return self.reply(author, thread, body)
        self.join(post := self.posts(thread)[-1], body)
        return post

    def edit(self, post, thread, body):
        post.source = body
        if self.marks_an_edit(post, thread):
            self.mark_as_edited(post)

    def mark_as_edited(self, post):
        post.is_edited, self.edit_times[post] = True, self.now()

    def _edited(self, request, post):
        return self.written(self.edit_times.get(post, post.time), request.user)


class Phpbb(_Played, StandIn):
    def joins(self, name, topic):
        return False

    def fill_box(self, name, is_full):
        """phpBB keeps a PM for a full box until there is room, and tells nobody. So this member refuses PMs."""
        self.users[name].takes_pms = not is_full

    def marks_an_edit(self, post, thread):
        return post is not self.posts(thread)[-1]

    def _post(self, request, post):
        mark = f"Last edited by {self._profile(post.author)} on {self._edited(request, post)}, edited 1 time in total."
        return super()._post(request, post).replace("Last edited by its author.", mark)


class Mybb(_Played, MybbStandIn):
    def join(self, post, text):
        super().join(post, text)
        self.mark_as_edited(post)

    def fill_box(self, name, is_full):
        self.users[name].is_box_full = is_full

    def _post(self, request, post, number):
        shown = super()._post(request, post, number)
        if post not in self.edit_times or "edited_post" in shown:
            return shown
        date = f'<span class="post_date">{self.written(post.time, request.user)}'
        mark = f"(This post was last modified: {self._edited(request, post)} by {self._profile(post.author)}.)"
        return shown.replace(date, f'{date} <span class="post_edit"><span class="edited_post">{mark}</span></span>')


FORUMS = {"phpbb": Phpbb, "mybb": Mybb}
