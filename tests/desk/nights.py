"""What a moderator does on the night's pages, as a `Client`."""


def seat(client, player):
    return client.find(f'.seat:has(:is(h2, h3):-soup-contains("{player}"))')


def offer(client, player, verb):
    return client.find(f'.picker:has([name=player][value="{player}"]):has([name=verb][value="{verb}"])')


def options(client, player, verb):
    return [option.text for option in offer(client, player, verb)("option")[1:]]


def pick(client, player, verb, *picked, words=None):
    form = offer(client.unfold(), player, verb)
    for place, value in enumerate(picked):
        client.enter(form("select")[place], value)
    if words:
        client.enter(form.select_one("[name=words]"), words)
    return client.click(form.button)


def paste(client, text):
    return client.press("Paste or upload").fill(actions=text).press("Add to the night")
