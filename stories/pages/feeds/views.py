from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import conditional_page, require_safe

from stories.models import Category
from stories.pages.feeds import atom
from stories.readers import personal
from stories.reading import events, front, installation, periods, redirects, results, storylines
from stories.search.query import QueryError, parse

ENTRIES = 50


@require_safe
@conditional_page
def front_page(request: HttpRequest, category: str = "") -> HttpResponse:
    if category and category not in Category.values:
        raise Http404
    ranked = []
    if installation.has_events():
        day = periods.newest_period(events.in_category("")).last
        ranked = front.newest(
            personal.unmuted(request, events.in_category(category), category), day
        )
    entries = [(each, each.lead) for each in events.in_order(events.with_leads(), ranked[:ENTRIES])]
    if category:
        page = reverse("front", query={"category": category})
        return atom.response(request, str(Category(category).label), page, entries)
    return atom.response(request, _("Front page"), reverse("front"), entries)


@require_safe
@conditional_page
def storyline(request: HttpRequest, pk: int) -> HttpResponse:
    """A merged storyline's address goes on answering, with the news of the one it joined."""
    found = storylines.find(redirects.storyline(pk) or pk)
    if found is None:
        raise Http404
    entries = [(each, each.lead) for each in storylines.events(found, newest_first=True)[:ENTRIES]]
    return atom.response(request, storylines.name(found), found.get_absolute_url(), entries)


@require_safe
@conditional_page
def search(request: HttpRequest) -> HttpResponse:
    q = request.GET.get("q", "").strip()
    try:
        found = results.folded(results.matching(parse(q)), "newest", slice(ENTRIES))
    except QueryError as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain; charset=utf-8")
    entries = [(each.event, each.best) for each in found]
    return atom.response(request, q, reverse("search", query={"q": q}), entries)
