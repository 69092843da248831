"""Due dates as a TA types them, and submission times as an LMS writes them."""

import functools
import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from dateutil import parser

from reglab.errors import Refusal

_HOW = 'Write it like "2027-02-01 23:59", followed if need be by a zone such as +01:00 or Europe/Paris.'
_NAMED_ZONE = re.compile(r"\s+([A-Za-z]+/[A-Za-z_/-]+)$")
# Whatever differs between readings with these two defaults was not in the text.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)


def parse_due(text: str) -> datetime:
    """An aware time, in the local zone if the text gives none. A date alone means the end of that day."""
    # dateutil reads "UTC+2" with the sign reversed, as POSIX does.
    stamp = re.sub(r"(?i)(?:UTC|GMT)\s*(?=[+-])", "", text.strip())
    try:
        zone = _NAMED_ZONE.search(stamp)
        stamp = _NAMED_ZONE.sub("", stamp)
        time, other = (parser.parse(stamp, default=default, tzinfos=_zone) for default in _DEFAULTS)
        if time.date() != other.date() or str(time.year) not in stamp:
            raise Refusal(f"The time {text!r} needs a day, a month and a four-digit year. {_HOW}")
        day_first = parser.parse(stamp, dayfirst=True, tzinfos=_zone)
        if day_first.date() != time.date() and not re.search(r"\d{4}[-/.]\d\d?[-/.]\d|^\d{8}", stamp):
            raise Refusal(f"{text!r} could be {time:%d %B} or {day_first:%d %B}. {_HOW}")
        if time.hour != other.hour:
            time = time.replace(hour=23, minute=59, second=59, microsecond=999_999)
        if zone:
            return time.replace(tzinfo=ZoneInfo(zone[1]))
        return time if time.tzinfo else time.astimezone()
    except (ValueError, ArithmeticError, OSError, ZoneInfoNotFoundError) as error:
        raise Refusal(f"Cannot read {text!r} as a time ({error}). {_HOW}") from None


def recorded_time(text: str) -> datetime | None:
    """The time in a download, or None where it cannot be read beyond doubt."""
    try:
        return parse_due(text)
    except Refusal:
        return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name and len(offsets := _offsets_called(name)) != 1:
        raise ValueError(f"{name} does not name one zone: abbreviations differ between countries")
    return timezone(min(offsets)) if name else None


@functools.cache
def _offsets_called(name: str) -> set[timedelta]:
    """What an abbreviation such as CEST means on this computer or, if nothing, anywhere in the world."""
    seasons = [datetime(datetime.now().year, month, 15) for month in (1, 7)]
    for zones in [None], map(ZoneInfo, available_timezones()):
        times = [season.astimezone(zone) for zone in zones for season in seasons]
        if offsets := {time.utcoffset() or timedelta() for time in times if time.tzname() == name}:
            return offsets
    return set()
