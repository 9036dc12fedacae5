"""Reads a topic's stored link structure."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from stories.models import LinkedSite, LinkStructure, PageKeywords, SiteCluster, Topic

# With more sites than this the boxes would be too small, so only the largest clusters are drawn.
CHART_SITES = 200
CHART_CLUSTERS = 48


def current(topic: Topic) -> LinkStructure | None:
    return topic.structures.filter(is_complete=True).order_by("-pk").first()


def children(structure: LinkStructure, cluster: SiteCluster | None) -> QuerySet[SiteCluster]:
    parent = cluster.number if cluster else None
    return structure.clusters.filter(parent=parent).order_by("-size", "number")


def holding(structure: LinkStructure, number: int) -> QuerySet[SiteCluster]:
    """The numbered cluster and those around it, outermost first."""
    return structure.clusters.filter(number__lte=number, last_inside__gte=number).order_by("number")


def cluster_of(structure: LinkStructure, site: LinkedSite) -> SiteCluster | None:
    return None if site.cluster is None else structure.clusters.get(number=site.cluster)


def sites_in(structure: LinkStructure, cluster: SiteCluster | None) -> QuerySet[LinkedSite]:
    sites = structure.sites.defer("similar").order_by("-citations", "name")
    return sites.filter(cluster__range=(cluster.number, cluster.last_inside)) if cluster else sites


def pages_of(structure: LinkStructure, site: str) -> QuerySet[PageKeywords]:
    found = structure.page_keywords.filter(page__site=site).select_related("page")
    return found.only("structure", "keywords", "page__url", "page__title").order_by("page__url")


def site_address(topic_id: int, site: str) -> str:
    return f"{reverse('structure:similar', args=[topic_id])}?{urlencode({'site': site})}"


def chart(structure: LinkStructure, root: SiteCluster | None) -> list[dict[str, Any]]:
    """The boxes inside `root`, or inside the topic. A box without a parent hangs from that.

    A box with a `panel` opens within the chart, and one with a `page` leads there.
    """

    def box(cluster: SiteCluster, opens: str, view: str) -> dict[str, Any]:
        return {
            "id": f"cluster-{cluster.number}",
            "parent": parent(cluster.parent),
            "label": cluster.name,
            "size": cluster.size,
            opens: reverse(view, args=[structure.topic_id, cluster.number]),
        }

    def parent(number: int | None) -> str | None:
        return None if number == (root.number if root else None) else f"cluster-{number}"

    if (root.size if root else structure.clustered_count) > CHART_SITES:
        largest = children(structure, root)[:CHART_CLUSTERS]
        return [box(cluster, "page", "structure:cluster") for cluster in largest]
    inside = structure.clusters.order_by("-size", "number")
    if root:
        inside = inside.filter(number__range=(root.number + 1, root.last_inside))
    return [box(cluster, "panel", "structure:panel") for cluster in inside] + [
        {
            "id": f"site-{site.name}",
            "parent": parent(site.cluster),
            "label": site.name,
            "size": 1,
            "page": site_address(structure.topic_id, site.name),
        }
        for site in sites_in(structure, root).exclude(cluster=None)
    ]
