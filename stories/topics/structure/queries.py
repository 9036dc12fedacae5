"""Reads a topic's stored link structure."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from stories.models import LinkedSite, LinkStructure, PageKeywords, SiteCluster, Topic

# Beyond these the chart is slow and its boxes too thin. A cluster's own page shows what is in it.
CHART_CLUSTERS = 300
CHART_SITES = 400


def current(topic: Topic) -> LinkStructure | None:
    return topic.structures.filter(is_complete=True).order_by("-pk").first()


def children(structure: LinkStructure, cluster: SiteCluster | None) -> QuerySet[SiteCluster]:
    parent = cluster.number if cluster else None
    return structure.clusters.filter(parent=parent).order_by("-size", "number")


def holding(structure: LinkStructure, number: int) -> QuerySet[SiteCluster]:
    """The numbered cluster and those around it, outermost first."""
    return structure.clusters.filter(number__lte=number, last_inside__gte=number).order_by("number")


def sites_in(structure: LinkStructure, cluster: SiteCluster | None) -> QuerySet[LinkedSite]:
    sites = structure.sites.defer("similar").order_by("-citations", "name")
    return sites.filter(cluster__range=(cluster.number, cluster.last_inside)) if cluster else sites


def pages_of(structure: LinkStructure, site: str) -> QuerySet[PageKeywords]:
    found = structure.page_keywords.filter(page__site=site).select_related("page")
    return found.only("structure", "keywords", "page__url", "page__title").order_by("page__url")


def site_address(topic_id: int, site: str) -> str:
    return f"{reverse('structure:similar', args=[topic_id])}?{urlencode({'site': site})}"


def chart(structure: LinkStructure, root: SiteCluster | None) -> list[dict[str, Any]]:
    """The boxes inside `root`, or inside the topic. A box without a parent hangs from that."""
    inside = structure.clusters.order_by("-size", "number")
    if root:
        inside = inside.filter(number__range=(root.number + 1, root.last_inside))
    # A cluster is larger than those inside it, so none is shown without its parent.
    shown = {cluster.number: cluster for cluster in inside[:CHART_CLUSTERS]}
    boxes = [
        {
            "id": f"cluster-{number}",
            "parent": f"cluster-{cluster.parent}" if cluster.parent in shown else None,
            "label": str(cluster),
            "size": cluster.size,
            "panel": reverse("structure:panel", args=[structure.topic_id, number]),
        }
        for number, cluster in shown.items()
    ]
    if (root.size if root else structure.clustered_count) <= CHART_SITES:
        boxes += [
            {
                "id": f"site-{site.name}",
                "parent": f"cluster-{site.cluster}" if site.cluster in shown else None,
                "label": site.name,
                "size": 1,
                "page": site_address(structure.topic_id, site.name),
            }
            for site in sites_in(structure, root).exclude(cluster=None)
        ]
    return boxes
