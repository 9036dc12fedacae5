from datetime import datetime

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Reason(TextChoices):
    """Why a fetch failed. Store the value, so that each reader gets it in their own language."""

    BAD_ADDRESS = "bad_address", _("This is not an http or https address.")
    PRIVATE_ADDRESS = (
        "private_address",
        _("The address is on a private network, and NEWSBROWSER_FETCH_ALLOW does not name it."),
    )
    UNKNOWN_HOST = "unknown_host", _("No site of that name was found.")
    CONNECTION = "connection", _("The connection to the site failed.")
    CERTIFICATE = "certificate", _("The site’s security certificate is not valid.")
    TIMEOUT = "timeout", _("The site took too long to answer.")
    REDIRECTS = "redirects", _("The site redirects too many times.")
    TOO_LARGE = "too_large", _("The site’s answer is too large.")
    BAD_RESPONSE = "bad_response", _("The site’s answer is damaged or incomplete.")
    STATUS = "status", _("The site answered with an error.")
    ROBOTS = "robots", _("The site’s robots.txt forbids fetching this address.")
    ROBOTS_UNREACHABLE = "robots_unreachable", _("The site’s robots.txt could not be read.")
    BUSY = "busy", _("It is too soon to ask this site again.")


_LASTING = {
    Reason.BAD_ADDRESS,
    Reason.PRIVATE_ADDRESS,
    Reason.REDIRECTS,
    Reason.TOO_LARGE,
    Reason.ROBOTS,
}


def explain(reason: str, status: int | None = None) -> str:
    """A stored reason in the active language."""
    message = str(Reason(reason).label)
    return f"{message} (HTTP {status})" if status else message


class FetchError(Exception):
    def __init__(
        self, reason: Reason, status: int | None = None, retry_at: datetime | None = None
    ) -> None:
        super().__init__(reason, status, retry_at)
        self.reason = reason
        self.status = status
        self.retry_at = retry_at

    def __str__(self) -> str:
        return explain(self.reason, self.status)

    @property
    def is_temporary(self) -> bool:
        """Whether the same request may well succeed later."""
        if self.status:
            return self.status in (408, 425, 429) or self.status >= 500
        return self.reason not in _LASTING
