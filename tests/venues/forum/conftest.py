import pytest

from tests.venues.forum.board import Board


@pytest.fixture
def serve():
    """Starts a forum on loopback: serve("xenforo-2", posts=23)."""
    boards = []

    def start(dress="phpbb", posts=23):
        boards.append(Board(dress, posts))
        return boards[-1]

    yield start
    for board in boards:
        board.close()
