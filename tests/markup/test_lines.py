import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.markup import spoken_text, styled_lines, styles_in
from modtool.markup.lines import MAX_DEPTH

SPELLINGS = {
    "bold": [
        "<b>{}</b>",
        "<STRONG>{}</STRONG>",
        '<span style="font-weight: bold;">{}</span>',
        "<span style='FONT-WEIGHT:700'>{}</span>",
        '<div style="display:inline;font-weight:bold">{}</div>',
        '<span class="noboldsig">{}</span>',
        '<span class="bbcode-b">{}</span>',
    ],
    "red": ["<font color=red>{}</font>", '<span style="color: rgb(184, 49, 47)">{}</span>'],
    "vote_tag": ['<span class="bbvote" title="a > b">{}</span>', '<span class="vote">{}</span>'],
    "heading": ["<h4>{}</h4>"],
    "struck": [
        "<s>{}</s>",
        "<del>{}</del>",
        '<div style="display:inline-flex;text-decoration:line-through">{}</div>',
        '<span class="bbcode-s">{}</span>',
    ],
    "quoted": [
        "<blockquote><div>{}</div></blockquote>",
        '<div class="quoteheader"><div>{}</div></div>',
        '<aside class="quote">{}</aside>',
        '<div class="bbcode_container"><div class="bbcode_quote">{}</div></div>',
        '<div class="bbCodeBlock bbCodeQuote">{}</div>',
        '<table><tr><td class="alt2">{}</td></tr></table>',
        '<div component="post/parent/content">{}</div>',
    ],
    "code": ['<div class="codebox">{}</div>', '<code class="bbc_code">{}</code>', '<pre class="alt2">{}</pre>'],
    "spoiler": ["<details>{}</details>", '<div class="quotecontent">{}</div>', '<div class="ipsSpoiler">{}</div>'],
    "tiny": [
        '<span style="font-size:50%">{}</span>',
        '<span style="font-size: 0.7em;">{}</span>',
        "<font size=1>{}</font>",
    ],
    "invisible": ['<span style="color:transparent">{}</span>', '<span style="color: rgba(0,0,0,0)">{}</span>'],
    "mention": ['<a class="mention" href="/u/1">{}</a>', '<a href="/u/1" data-mentionid="1">{}</a>'],
    "link": ['<a href="/x">{}</a>'],
}


def texts(html):
    return [line.text for line in styled_lines(html)]


@pytest.mark.parametrize(("effect", "html"), [(effect, html) for effect in SPELLINGS for html in SPELLINGS[effect]])
def test_each_engines_spelling_styles_what_is_inside_it_and_nothing_else(effect, html):
    runs = [run for line in styled_lines(f"before {html.format('inside')} after") for run in line.runs]
    assert [run.text for run in runs if getattr(run.style, effect)] == ["inside"]


@pytest.mark.parametrize("effect", ["bold", "red", "vote_tag", "heading"])
def test_the_quick_look_sees_every_mark(effect):
    assert all(any(getattr(style, effect) for style in styles_in(html)) for html in SPELLINGS[effect])


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("a<br>\nb<br /><br/>c", ["a", "b", "c"]),
        ("a\n  b&nbsp;&nbsp;c", ["a b c"]),
        ('a <div style="display: inline; color: red">b</div> c', ["a b c"]),
        ("a<div>b</div>c<hr>d", ["a", "b", "c", "d"]),
        ("<ul><li>a<li>b</ul>", ["a", "b"]),
        ("<table><tr><td>a</td><td>b</td></tr></table>", ["a b"]),
        ("<pre>a\nb</pre>", ["a", "b"]),
        ("1 < 2 &amp; 3 &gt; 2", ["1 < 2 & 3 > 2"]),
        ("a<!-- <b>x</b> --><script>x</script><button>x</button>b", ["ab"]),
        ('a<div class="signature"><b>x</b></div>', ["a"]),
        ("a\u200bb\x1bc", ["abc"]),
        ('Vote<img class="smiley" alt=":D">an<img src="cat.png" alt="a cat">', ["Vote:Dan"]),
        ('<img class="smilie smilie_4" alt="Big Grin">', [":D"]),
        ("&#" + "9" * 5000 + ";", ["&#" + "9" * 5000 + ";"]),
    ],
    ids=range(14),
)
def test_lines_are_those_a_reader_sees(html, lines):
    assert texts(html) == lines


def test_runs_that_an_editor_split_are_joined():
    [line] = styled_lines('<b>Vo</b><strong>te: </strong><span style="font-weight:bold">Bob</span>')
    assert [run.text for run in line.runs] == ["Vote: Bob"]


def test_an_inner_style_overrides_an_outer_one():
    [line] = styled_lines('<b><font color="red">a<span style="color:blue;font-weight:normal">b</span></font></b>')
    assert [(run.style.colour, run.style.bold) for run in line.runs] == [("red", True), ("blue", False)]


def test_a_tag_left_open_ends_with_its_parent_and_a_stray_end_tag_ends_nothing():
    quote, after = styled_lines("<blockquote><b>a</div>b</blockquote>c")
    assert (quote.text, quote.runs[0].style.quoted, after.runs[0].style.bold) == ("ab", True, False)


def test_spoken_text_is_the_authors_own():
    assert spoken_text("<blockquote>theirs</blockquote>I <s>never</s> agree<br><code>x</code>") == "I agree"


@pytest.mark.parametrize(("depth", "too_deep"), [(MAX_DEPTH, False), (MAX_DEPTH + 1, True), (20_000, True)])
def test_text_past_the_nesting_limit_is_flagged(depth, too_deep):
    [line] = styled_lines("<i>" * depth + "in" + "</i>" * depth + " out")
    assert (line.runs[0].style.too_deep, line.runs[-1].style.too_deep) == (too_deep, False)


@given(st.lists(st.sampled_from(["<b>", "</b>", "<br>", "<p", ">", "<", '="', " ", "\n", "&", "<pre>"]) | st.text()))
def test_any_text_gives_trimmed_lines_made_of_their_runs(pieces):
    lines = styled_lines("First<br>" + "".join(pieces))
    assert lines[0].text == "First"
    for line in lines:
        assert line.text == "".join(run.text for run in line.runs) == line.text.strip() != ""
