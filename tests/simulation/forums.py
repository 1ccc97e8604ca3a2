"""The two forums. Each marks an edited post as the real one does, and MyBB joins a reply to its author's last post."""

from datetime import timedelta

from tests.forum.stand_in import StandIn
from tests.forum.stand_ins.mybb import MybbStandIn


class _Played:
    """What members do in the thread. It is reached through `network.py`, at an address that never changes."""

    box_size = 500
    posts_a_page = 20

    def __init__(self, *names, **settings):
        super().__init__(*names, **settings)
        self._server.server_close()
        self.url = "https://forum.example/"
        self.edit_times = {}

    def joins(self, author, thread):
        return False

    def marks_an_edit(self, post, thread):
        return True

    def write(self, author, thread, body):
        """Gives the post that holds the text."""
        if not self.joins(author, thread):
            return self.reply(author, thread, body)
        post = self.posts(thread)[-1]
        self.edit(post, thread, f"{post.source}\n[hr]\n{body}")
        return post

    def edit(self, post, thread, body):
        post.source = body
        if self.marks_an_edit(post, thread):
            post.is_edited, self.edit_times[post] = True, self.now()

    def _edited(self, request, post):
        return self.written(self.edit_times.get(post, post.time), request.user)


class Phpbb(_Played, StandIn):
    def marks_an_edit(self, post, thread):
        return post is not self.posts(thread)[-1]

    def _post(self, request, post):
        mark = f"Last edited by {self._profile(post.author)} on {self._edited(request, post)}, edited 1 time in total."
        return super()._post(request, post).replace("Last edited by its author.", mark)


class Mybb(_Played, MybbStandIn):
    def joins(self, author, thread):
        last = self.posts(thread)[-1]
        return last.author == author and self.now() - last.time <= timedelta(minutes=60)

    def _post(self, request, post):
        shown = super()._post(request, post)
        if post not in self.edit_times or "edited_post" in shown:
            return shown
        date = f'<span class="post_date">{self.written(post.time, request.user)}'
        mark = f"(This post was last modified: {self._edited(request, post)} by {self._profile(post.author)}.)"
        return shown.replace(date, f'{date} <span class="post_edit"><span class="edited_post">{mark}</span></span>')

    def _on_newreply(self, request):
        if request.method == "GET":
            return super()._on_newreply(request)
        thread = self.thread_url(self.topic(request.query["tid"]))
        if not self.joins(request.user.name, thread) and (error := self._flood_error(request)):
            return self._editor(request, f"newreply.php?tid={request.query['tid']}", error=error)
        post = self.write(request.user.name, thread, request.form["message"])
        return self._onward(f"{thread}&amp;pid={post.id}#pid{post.id}")


FORUMS = {"phpbb": Phpbb, "mybb": Mybb}
