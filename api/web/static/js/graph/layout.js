// Where the nodes go: trees that grow to the right, a row for each leaf.
// Names here are long, and a layout by forces piles them on one another.

const ROW = 38;
const GAP = 55;
const TREES_WRAP_AT = 700;

export const labelWidth = (edge) => Math.min(edge.data("shown").length * 6.8 + 14, 220);

export function layOut(cy) {
  const seen = new Set();
  const positions = {};
  let [left, right, top] = [0, 0, 0];
  cy.edges().removeClass("branch outward inward");
  for (const root of cy.nodes()) {
    if (seen.has(root.id())) continue;
    if (top > TREES_WRAP_AT) [left, top] = [right + GAP, 0];
    const branches = spanningTree(root, seen);
    const place = (node, x) => {
      const own = branches.get(node.id());
      const next = x + node.width() + GAP + Math.max(0, ...own.map(({ edge }) => labelWidth(edge)));
      const rows = own.map(({ child }) => place(child, next));
      const y = rows.length ? (rows[0] + rows.at(-1)) / 2 : (top += ROW);
      positions[node.id()] = { x: x + node.width() / 2, y };
      right = Math.max(right, x + node.width());
      return y;
    };
    place(root, left);
    top += ROW / 4;
  }
  cy.layout({ name: "preset", positions, fit: false }).run();
}

/** Each node's id to the edges by which its children were first reached. */
function spanningTree(root, seen) {
  const branches = new Map();
  const queue = [root];
  seen.add(root.id());
  for (const node of queue) {
    branches.set(node.id(), []);
    for (const edge of node.connectedEdges()) {
      const isOutward = edge.source().same(node);
      const child = isOutward ? edge.target() : edge.source();
      if (seen.has(child.id())) continue;
      seen.add(child.id());
      edge.addClass(`branch ${isOutward ? "outward" : "inward"}`);
      branches.get(node.id()).push({ edge, child });
      queue.push(child);
    }
  }
  return branches;
}
