"""Boards in other languages than English."""

from datetime import UTC, datetime

import pytest

from tests.venues.forum.stand_in import StandIn

SENT = datetime(2027, 7, 1, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize("zone", ["Europe/Warsaw", "Asia/Kolkata", "UTC"])
@pytest.mark.parametrize(
    "line", ['Strefa czasowa <abbr title="{1}">{0}</abbr>', "Strefa czasowa {0}", "Czas: {0} ({1})"]
)
def test_phpbb_names_the_zone_as_its_language_pack_likes(line, zone):
    with StandIn("Mod", "Ann", now=lambda: SENT, language="pl", zone_line=line, date_format="%d.%m.%Y, %H:%M") as forum:
        forum.users["Mod"].zone = zone
        forum.send_pm("Ann", "Mod", "UTC+09:00", "Kill: Bob")
        assert [row.time for row in forum.log_in("Mod").inbox()] == [SENT]
