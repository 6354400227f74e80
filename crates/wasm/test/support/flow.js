// Looks at a React Flow page.

/** The edges that are not routed yet, pass through a node, or do not end on handles of their nodes. */
function faults() {
  const nodes = [...document.querySelectorAll(".react-flow__node:not(.react-flow__node-group)")];
  const holds = (element, { x, y }, slack) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return x > left - slack && x < right + slack && y > top - slack && y < bottom + slack;
  };
  return [...document.querySelectorAll(".react-flow__edge")].flatMap((edge) => {
    const path = edge.querySelector("[data-route=routed] path");
    if (!path) return edge.dataset.id;
    const at = (_, step) =>
      path.getPointAtLength((path.getTotalLength() * step) / 100).matrixTransform(path.getScreenCTM());
    const points = Array.from({ length: 101 }, at);
    const [, source, target] = edge.getAttribute("aria-label").match(/from (.*) to (.*)/);
    const isOn = (id, point) =>
      [...document.querySelectorAll(`[data-nodeid="${id}"]`)].some((handle) => holds(handle, point, 1));
    const isAttached = isOn(source, points[0]) && isOn(target, points[100]);
    return isAttached && !nodes.some((node) => points.some((point) => holds(node, point, -1)))
      ? []
      : edge.dataset.id;
  });
}

export async function openFlow(browser, url) {
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  await page.goto(url, { timeout: 180_000 });
  const edge = (id) => page.locator(`.react-flow__edge[data-id="${id}"]`);
  return {
    page,
    errors,
    edge,
    node: (id) => page.locator(`.react-flow__node[data-id="${id}"]`),
    path: (id) => edge(id).locator("path").first().getAttribute("d"),
    /** Waits for so many edges, all without a fault. */
    clean: (edges) =>
      page.waitForFunction(
        `document.querySelectorAll(".react-flow__edge").length === ${edges} && (${faults})().length === 0`,
      ),
  };
}
