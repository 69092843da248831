"""What the website's tests share."""

import html
import re
from urllib.parse import unquote, urlsplit

from reglab.staff.assignments.material import Material
from reglab.staff.handout import write

URL = "https://github.com/OWNER/REPO"


def write_handout(folder, runner, *lessons, practice=False):
    write.write_handout(folder, write.Request(list(lessons), practice, URL), Material(None), None, runner)


def words(markup):
    """The letters and digits of some HTML."""
    return re.sub(r"\W", "", re.sub(r"<[^>]*>", "", str(markup)))


def broken_links(site):
    """Each page's links to a file or an id that the site lacks."""
    pages = {path.name: path.read_text(encoding="utf-8") for path in site.glob("*.html")}
    broken = []
    for name, text in pages.items():
        for link in set(re.findall(r'<[^<>]* (?:href|src)="([^"]*)"', text)):
            scheme, _, path, _, fragment = urlsplit(html.unescape(link))
            target = unquote(path) or name
            has_id = not fragment or f'id="{unquote(fragment)}"' in pages.get(target, "")
            if not scheme and not ((site / target).is_file() and has_id):
                broken.append(f"{name}: {link}")
    return broken
