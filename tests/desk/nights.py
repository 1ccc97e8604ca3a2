"""What a moderator does on the night's pages."""


def seat(desk, player):
    return desk.page.locator(".seat").filter(has=desk.page.get_by_role("heading", name=player))


def click(desk, control):
    with desk.page.expect_navigation():
        control.click()
    return desk._arrive()


def offer(desk, player, verb):
    return desk.page.locator(f'.picker:has([name=player][value="{player}"]):has([name=verb][value="{verb}"])').first


def options(desk, player, verb):
    return offer(desk, player, verb).locator("option").all_text_contents()[1:]


def pick(desk, player, verb, *picked, words=None):
    form = offer(desk, player, verb)
    if not form.is_visible():
        seat(desk, player).locator("summary").click()
    for place, value in enumerate(picked):
        form.locator("select").nth(place).select_option(value)
    if words:
        form.locator("[name=words]").fill(words)
    return click(desk, form.get_by_role("button"))


def paste(desk, text):
    return desk.press("Paste or upload").fill(actions=text).press("Add to the night")
