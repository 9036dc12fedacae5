"""Precision and recall by pages fetched, as a picture."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from plotly.subplots import make_subplots

from benchmarks.topics.web import Draw

# Each draw, with the pages that one method fetched.
Crawls = Sequence[tuple[Draw, Sequence[str]]]

_COLOURS = ("#a3301d", "#2f6690", "#8fb3cf", "#6a655b")
_WIDTH, _ROW_HEIGHT = 960, 320


def save(groups: Mapping[str, Mapping[str, Crawls]], pages: int, path: Path) -> None:
    """A row for each group of subjects, and a line for each method."""
    titles = [f"{measure}, {group}" for group in groups for measure in ("Precision", "Recall")]
    figure = make_subplots(len(groups), 2, subplot_titles=titles, vertical_spacing=0.17)
    fetched = np.arange(1, pages + 1)
    for row, methods in enumerate(groups.values(), start=1):
        for (method, crawls), colour in zip(methods.items(), _COLOURS, strict=True):
            hits = np.zeros((len(crawls), pages))
            for own, (draw, names) in zip(hits, crawls, strict=True):
                own[: len(names)] = [name in draw.targets for name in names]
            found = hits.cumsum(axis=1)
            targets = np.array([[len(draw.targets)] for draw, _ in crawls])
            for column, values in enumerate((found / fetched, found / targets), start=1):
                figure.add_scatter(
                    x=fetched,
                    y=values.mean(axis=0),
                    name=method,
                    line_color=colour,
                    showlegend=row == column == 1,
                    row=row,
                    col=column,
                )
    figure.update_xaxes(title="Pages fetched")
    figure.update_yaxes(range=[0, 1], showgrid=True)
    figure.update_layout(
        template="simple_white",
        width=_WIDTH,
        height=_ROW_HEIGHT * len(groups) + 60,
        margin={"l": 40, "r": 20, "t": 40, "b": 20},
        legend={"orientation": "h", "y": -0.26 / len(groups)},
    )
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".plot-container .svg-container").screenshot(path=path)
