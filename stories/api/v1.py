from datetime import date
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, NinjaAPI, Path, Query, Schema
from ninja.errors import HttpError, ValidationError
from pydantic import BeforeValidator

from stories.api.docs import Reference
from stories.models import Category
from stories.reading import reasons, redirects, timeline
from stories.reading.selection import select
from stories.search.query import QueryError

api = NinjaAPI(title="Newsbrowser API", version="1", docs=Reference(), docs_url="/")


def _blank_as_absent(value: Any) -> Any:
    return value or None


_MayBeBlank = BeforeValidator(_blank_as_absent)


class TimelineFilters(Schema):
    first: Annotated[date | None, _MayBeBlank] = Field(
        None, alias="from", description="First day, as YYYY-MM-DD. Default: a fortnight before."
    )
    last: Annotated[date | None, _MayBeBlank] = Field(
        None, alias="to", description="Last day, included. Default: the newest day with news."
    )
    category: Annotated[Category | None, _MayBeBlank] = Field(
        None, description=f"One of {', '.join(Category.values)}."
    )
    q: str = Field("", description="A search. An event passes if one of its articles matches.")
    storyline: Annotated[int | None, _MayBeBlank] = Field(
        None, description="The id of a storyline to show alone, in more detail."
    )


@api.get("/timeline", response=timeline.Timeline, summary="The timeline chart's data")
def get_timeline(request: HttpRequest, filters: Query[TimelineFilters]) -> timeline.Timeline:
    """The biggest storylines of a period, thinned to what a chart can show.

    `hidden` counts what was left out. Narrow the filters to get more of it.
    """
    storyline = filters.storyline and (redirects.storyline(filters.storyline) or filters.storyline)
    try:
        selection = select(
            filters.first, filters.last, filters.category or "", filters.q, storyline
        )
    except QueryError as error:
        problem = {"type": "value_error", "loc": ["query", "q"], "msg": str(error)}
        raise ValidationError([problem]) from error
    return timeline.build(selection)


class ArticlePair(Schema):
    first: int = Field(description="An article's id, as in /articles/ID/ or an event's `lead`.")
    second: int = Field(description="Another article's id.")


@api.get(
    "/reasons/{first}/{second}",
    response=reasons.Reasons,
    summary="Why two articles were joined or kept apart",
)
def get_reasons(request: HttpRequest, ids: Path[ArticlePair]) -> reasons.Reasons:
    """Why two articles were joined or kept apart.

    `verdict` is copy, alike or through_others for one event, and not_a_report, far_apart, unalike
    or outvoted for two. `score` is the probability that they report one happening, or null if
    they are too far apart in time to be compared.

    An unknown article gives 404, one that is waiting for the analysis 409, and the same twice 422.
    """
    try:
        return reasons.between(*reasons.pair(ids.first, ids.second))
    except reasons.ComparisonError as error:
        raise HttpError(error.status, str(error)) from error
