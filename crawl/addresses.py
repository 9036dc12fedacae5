import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from courlan import normalize_url

MAX_ADDRESS_LENGTH = 2000

# courlan's own list also drops `cid`, `eid` and `uid`, by which some sites number articles.
_TRACKING_PARAMETER = re.compile(
    r"(utm|mtm|pk|mc|itm|at)_.*|(fb|g|dc|tw|y)clid|msclkid|igshid|[gw]braid|xtor|_ga|_gl|ref",
    re.IGNORECASE,
)


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_host and len(text) <= MAX_ADDRESS_LENGTH


def site_name(address: str) -> str:
    return (urlsplit(address).hostname or "").removeprefix("www.")


def address_key(address: str) -> str:
    """What the spellings of one page's address have in common. Not itself an address."""
    parts = urlsplit(address)
    page = normalize_url(parts._replace(query="", fragment=""))
    page = page.partition("://")[2].removeprefix("www.").rstrip("/")
    parameters = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    query = urlencode(sorted(p for p in parameters if not _TRACKING_PARAMETER.fullmatch(p[0])))
    # Single-page sites route by fragment; any other fragment is a place within the page.
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"{page}?{query}#{route}"
