"""The desk shows what a record does to the count before it is made."""

from tests.helpers import FIVE


def test_the_preview_of_a_modkill_warns_of_the_hammer_that_it_makes(modtool, client):
    modtool.game([*FIVE, "Fay"])
    modtool.thread(*(f"{voter}: <b>Vote: Ann</b>" for voter in ("Bob", "Cat", "Dan")))
    client.open("record/death").fill(player="Fay", cause="modkill").press("Continue")
    assert "a hammer on Ann" in client.text and len(modtool.state.living) == 6
