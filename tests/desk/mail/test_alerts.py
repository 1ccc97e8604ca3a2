"""The address for alerts, at the desk."""

from modtool.venues.alerts import kept_address
from tests.host.test_alerts import TOKEN, phone  # noqa: F401


def test_an_address_is_tested_kept_and_removed_and_never_shown(client, modtool, phone):  # noqa: F811
    def give():
        client.fill(address=phone.address).press("Test it and keep it")
        assert TOKEN not in client.html + client.url

    modtool.game()
    assert "/alerts" in client.open("host").html and "Copy Webhook URL" in client.open("alerts").text
    phone.status = 401
    give()
    assert "not kept" in client.text_at("#error-address") and not kept_address()
    phone.status = 200
    give()
    assert "Alerts go to JSON" in client.press("Send a test alert").text and len(phone.alerts) == 2
    assert "Alerts are off" in client.press("Turn alerts off").text and not kept_address()
