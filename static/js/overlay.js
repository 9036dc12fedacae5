// Lines over the chart, in pixels, that Plotly knows nothing of.

const SVG = "http://www.w3.org/2000/svg";

export function overlay(element, name) {
  const svg = element.appendChild(document.createElementNS(SVG, "svg"));
  svg.classList.add("overlay", name);

  function addPath(points) {
    const path = svg.appendChild(document.createElementNS(SVG, "path"));
    // A line of no length shows as a dot.
    path.setAttribute("d", `M${points.join("L")}h0`);
    return path;
  }
  return { svg, addPath };
}
