import pytest
from bs4 import BeautifulSoup

from modtool.forum.engines import ENGINES
from modtool.forum.selecting import select
from tests.forum.board import SITES


def selectors_of(engine):
    lookups = (*engine.body, *engine.author, *engine.number, *engine.time, *engine.current_page, *engine.clock)
    plain = (engine.edited, engine.signature, engine.clutter, engine.pager, *engine.title)
    return {lookup.partition("@")[0] for lookup in lookups + plain} - {""}


@pytest.mark.parametrize("dress", SITES)
def test_every_selector_finds_what_beautiful_soup_finds(serve, dress):
    board = serve(dress, 7)
    board.posts[6].edited = True
    page = BeautifulSoup(board.html(2), "lxml")
    for selector in set().union(*map(selectors_of, ENGINES)):
        assert list(map(id, select(page, selector))) == list(map(id, page.select(selector))), selector
