"""Reading a Mermaid flowchart, which the website lists arrow by arrow, since Mermaid's own script is megabytes long."""

import re

_NODE = r"""(\w+)(?:[\[({]+"?(.+?)"?[\])}]+)?"""
_ARROW = re.compile(rf"""\s*{_NODE}\s*-->\s*(?:\|"?(.+?)"?\|)?\s*{_NODE}\s*""")


def arrows(source: str) -> list[tuple[str, str, str]]:
    """The start, label and end of each arrow. There are none unless every line is a single plain arrow."""
    matches = [_ARROW.fullmatch(line) for line in source.strip().splitlines()[1:]]
    if not all(matches):
        return []
    found = [match.groups("") for match in matches if match]
    words = {node: text for each in found for node, text in (each[:2], each[3:]) if text}
    return [(words.get(start, start), label, words.get(end, end)) for start, _, label, end, _ in found]
