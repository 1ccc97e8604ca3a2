import pytest

from modtool.words.agreeing import confirms, says_done


@pytest.mark.parametrize(
    "text",
    [
        *("/confirm", "Confirmed!", "Hi Mod, I confirm my role.", "Got it, thanks", "confirming", "## Confirm"),
        *("[b]/confirm[/b]", "Read and understood", "Confirmed and ready to go", "Confirm. If I die, may I watch?"),
        *("Confirmed, can't wait!", "I'm in", "ready"),
    ],
)
def test_a_confirmation(text):
    assert confirms(text)


@pytest.mark.parametrize(
    "text",
    [
        *("I can't confirm yet", "How do I confirm?", "confirm?", "/confirm ?", "confirm?!", "Confirm, if I must", ""),
        *("protect Bob", "I will confirm", "confirm... later", "Bob confirmed", "unconfirm", "Please confirm"),
        *("I confirm as soon as I have read it", "Got it, but I can't play", "not ready", 'You wrote: "confirm"'),
    ],
)
def test_no_confirmation(text):
    assert not confirms(text)


@pytest.mark.parametrize("text", ["done", "I’m ready!", "/done", "All done, thanks", "Confirmed", "ok I am finished"])
def test_done_with_the_phase(text):
    assert says_done(text)


@pytest.mark.parametrize("text", ["done?", "not done", "Done, almost", "Got it, thanks", "done. Kill Bob", "thanks"])
def test_not_done_with_the_phase(text):
    assert not says_done(text)
