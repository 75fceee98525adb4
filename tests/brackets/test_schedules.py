import pytest

from dicefight.brackets.schedules import Week, local_time, moment, times_that_suit
from dicefight.core.errors import SetupError

SATURDAY, SUNDAY = 5 * 24, 6 * 24


def test_each_sees_their_own_time_by_the_offset_on_that_date():
    assert local_time(moment("2027-03-20 20:00", "America/Chicago"), "Europe/London") == "Sun 21 Mar 2027, 01:00 GMT"
    assert local_time(moment("2027-03-06 20:00", "America/Chicago"), "Europe/London") == "Sun 07 Mar 2027, 02:00 GMT"


@pytest.mark.parametrize(
    ("text", "zone"), [("2027-03-14 02:30", "America/Chicago"), ("soon", "UTC"), ("2027-03-14", "../x")]
)
def test_a_time_that_does_not_exist_is_refused(text, zone):
    with pytest.raises(SetupError):
        moment(text, zone)


def test_times_suit_both_in_their_own_zones_and_avoid_their_other_bouts():
    weeks = [Week("America/Chicago", [SATURDAY + 20]), Week("Europe/London", [SUNDAY + 1])]
    now, suits = moment("2027-03-05 00:00"), moment("2027-03-21 01:00")
    assert times_that_suit(weeks, [], now, 3600) == []  # in winter they are six hours apart
    assert times_that_suit(weeks, [], now + 7 * 86_400, 3600) == [suits]
    assert times_that_suit(weeks, [(suits + 1800, 3600)], now + 7 * 86_400, 3600) == []
