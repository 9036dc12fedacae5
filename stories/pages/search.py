from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from stories.reading import results
from stories.search.query import QueryError, parse

PAGE_SIZE = 20


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    q = request.GET.get("q", "").strip()
    context: dict[str, Any] = {"q": q}
    try:
        if q:
            context |= _found(request, q)
    except QueryError as error:
        context["problems"] = [str(error)]
    return render(request, "stories/search.html", context)


def _found(request: HttpRequest, q: str) -> dict[str, Any]:
    query = parse(q)
    matches = results.matching(query)
    totals = results.totals(matches)
    order = "newest" if request.GET.get("order") == "newest" else "coverage"
    part = Paginator(range(totals.events), PAGE_SIZE).get_page(request.GET.get("page"))
    start = (part.number - 1) * PAGE_SIZE
    return {
        "query": query,
        "totals": totals,
        "order": order,
        "page": part,
        "results": results.folded(matches, order, slice(start, start + PAGE_SIZE)),
    }
