import json

import pytest

from tests.infer.games import posts_of


@pytest.fixture
def count(modtool):
    def run(*lines, flags=(), status=0, **thread):
        modtool.posts(posts_of(*lines, **thread))
        result = modtool("votecount", "thread.jsonl", "--format", "json", *flags, status=status)
        return (json.loads(result.stdout) if not status else {}) | {"notes": result.stderr}

    return run
