import pytest

PLAYERS = ["Ann", "<img src=x onerror=alert(1)>", "Zoë & </pre>"]


@pytest.fixture
def sheet(modtool, page):
    modtool.game(PLAYERS, events=(), setup="goon, cop, doctor", thread="https://forum.example/threads/pier.4/")
    modtool("deal")
    modtool("pms")
    page.goto((modtool.folder / "pms/sheet.html").as_uri())
    return page


def pasted(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'pasted'}))")
    page.locator("#pasted").press("ControlOrMeta+v")
    return page.evaluate("() => { const box = document.getElementById('pasted'); box.remove(); return box.value }")


def body(modtool, place):
    return sorted((modtool.folder / "pms").glob("*.txt"))[place].read_text(encoding="utf-8").split("\n\n", 1)[1]


def test_each_card_copies_its_own_message(modtool, sheet):
    assert sheet.locator(".recipient").all_text_contents() == PLAYERS
    for place, name in enumerate(PLAYERS):
        sheet.get_by_role("button", name="Copy").nth(place).click()
        assert pasted(sheet) == body(modtool, place)
        assert sheet.get_by_role("status").inner_text() == f"On your clipboard: the message for {name}."


def test_the_compose_link_is_addressed_and_copies_too(modtool, sheet):
    sheet.evaluate("addEventListener('click', event => event.preventDefault())")  # stay on this page
    sheet.get_by_role("button", name="Copy").first.click()
    link = sheet.get_by_role("link", name="Write PM").last
    assert link.get_attribute("href") == "https://forum.example/conversations/add?to=Zo%C3%AB%20%26%20%3C%2Fpre%3E"
    link.click()
    assert pasted(sheet) == body(modtool, 2)


def test_a_failed_copy_says_so_and_opens_nothing(sheet):
    sheet.evaluate("() => { document.execCommand = () => false }")
    sheet.evaluate(
        "addEventListener('click', event => { window.held = event.defaultPrevented; event.preventDefault() })"
    )
    sheet.get_by_role("link", name="Write PM").first.click()
    assert sheet.get_by_role("status").inner_text().startswith("NOT copied")
    assert sheet.evaluate("window.held")


def test_ticks_outlast_a_reload_but_not_another_deal(modtool, sheet):
    sheet.get_by_label("Sent", exact=True).nth(1).check()
    sheet.reload()
    assert [tick.is_checked() for tick in sheet.get_by_role("checkbox").all()] == [False, True, False]
    assert sheet.locator("#count").inner_text() == "1 of 3 sent"
    assert sheet.get_by_role("button", name="Copy").count() == 2
    modtool("deal", "--again", "--setup", "goon, tracker, watcher")
    modtool("pms")
    sheet.reload()
    assert sheet.locator("#count").inner_text() == "0 of 3 sent"
