"""Launch links for Binder and a JupyterHub."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from reglab.errors import Refusal

_ADDRESS = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~-]+)*", re.ASCII)


@dataclass(frozen=True)
class Links:
    """The addresses that open a handout."""

    binder: str
    hub: str
    """Only a path, if the hub's address is not known."""


def launch_links(url: str, hub: str, first_lesson: str) -> Links:
    """The links that open the handout published at `url`."""
    page = f"notebooks/{first_lesson}.ipynb"
    if github := re.fullmatch(r"https://(?:www\.)?github\.com(/.*?)?(?:\.git)?", url):
        if (github[1] or "").count("/") != 2:
            raise Refusal("--url takes the repository's own address, as in https://github.com/OWNER/REPO.")
        url, source = f"https://github.com{github[1]}", f"gh{github[1]}"
    else:
        source = f"git/{quote(url, safe='')}"
    # nbgitpuller clones into a folder that is named as the address ends.
    pull = urlencode({"repo": url, "urlpath": f"lab/tree/{url.rpartition('/')[2]}/{page}"})
    binder = f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/{page}"
    return Links(binder, f"{hub.removesuffix('/hub')}/hub/user-redirect/git-pull?{pull}")


def web_address(text: str, option: str) -> str:
    """An address that was given to this option, if it is a plain one."""
    if text and not _ADDRESS.fullmatch(text.rstrip("/")):
        raise Refusal(f"{option} takes a plain web address that starts with https://, with no password or query.")
    return text.rstrip("/")
