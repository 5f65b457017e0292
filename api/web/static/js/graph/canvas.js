// Drawing nodes and links with Cytoscape. Its labels are painted on a canvas, never markup.

import cytoscape from "../../vendor/cytoscape/cytoscape.esm.min.js";
import { button, h, isNarrow } from "../core/dom.js";
import { labelWidth, layOut } from "./layout.js";

const LINKS = { REFERS_TO: "ссылается", DEFINES: "определяет", NEXT: "далее" };
const LEGEND = { codex: "акт", provision: "норма", entity: "понятие", refers: "ссылка" };
const LONGEST_LABEL = 64;
const READABLE = 0.7;

export class Canvas {
  #cy;
  #container = h("div.canvas", { role: "img", "aria-label": "Рисунок графа" });

  /** `onPick(node)` follows a click on a node, `onExpand(node)` a double click. */
  constructor({ onPick, onExpand }) {
    this.handlers = { onetap: onPick, dbltap: onExpand };
    this.element = h(
      "div.graph",
      this.#container,
      h(
        "div.actions",
        button("+", () => this.#zoom(1.3), "", { "aria-label": "Крупнее" }),
        button("−", () => this.#zoom(1 / 1.3), "", { "aria-label": "Мельче" }),
        button("Вписать", () => this.#fit()),
      ),
      h(
        "ul.legend",
        Object.entries(LEGEND).map(([kind, title]) => h(`li.${kind}`, title)),
      ),
    );
  }

  /** Call these only once the element is on the page: the layout needs its size. */
  clear() {
    this.#graph.elements().remove();
  }

  /** A node is {id, label, name}; a link is {source, target, type, predicate} between nodes. */
  add(nodes, links) {
    const cy = this.#graph;
    const size = cy.elements().length;
    for (const node of [...nodes, ...links.flatMap(({ source, target }) => [source, target])]) {
      if (!cy.hasElementWithId(node.id)) cy.add({ data: { ...node, shown: shortened(node.name) } });
    }
    links.forEach((link) => this.#link(link));
    this.#container.ariaLabel = `Рисунок графа. Узлов: ${cy.nodes().length}, связей: ${cy.edges().length}`;
    if (cy.elements().length === size) return;
    layOut(cy.resize());
    this.#fit();
    // Rather than shrink past reading, show the part where the work is.
    const current = cy.nodes(".current");
    if (cy.zoom() < READABLE && current.nonempty() && !isNarrow()) {
      cy.zoom(READABLE).center(current.closedNeighborhood());
    }
  }

  /** Several statements about one pair are one line, or their words would cover each other. */
  #link({ source, target, type, predicate }) {
    const id = JSON.stringify([source.id, type, target.id]);
    const data = { id, source: source.id, target: target.id, type, said: [] };
    const edge = this.#cy.hasElementWithId(id)
      ? this.#cy.getElementById(id)
      : this.#cy.add({ data });
    const said = [...new Set([...edge.data("said"), `${predicate ?? LINKS[type] ?? ""}`])];
    edge.data({
      said,
      shown: shortened(said[0]) + (said.length > 1 ? ` (и ещё ${said.length - 1})` : ""),
    });
  }

  highlight(id) {
    this.#graph.nodes().removeClass("current");
    this.#graph.getElementById(id).addClass("current");
  }

  get #graph() {
    if (!this.#cy) {
      this.#cy = cytoscape({
        container: this.#container,
        style: style(),
        minZoom: 0.15,
        maxZoom: 2.5,
      });
      for (const [event, handler] of Object.entries(this.handlers)) {
        if (handler) this.#cy.on(event, "node", ({ target }) => handler(target.data()));
      }
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
        this.#cy.style(style()),
      );
    }
    return this.#cy;
  }

  #fit() {
    this.#graph.resize().fit(undefined, 35);
    if (this.#cy.zoom() > 1.1) this.#cy.zoom(1.1).center();
  }

  #zoom(factor) {
    const centre = { x: this.#graph.width() / 2, y: this.#cy.height() / 2 };
    this.#cy.zoom({ level: this.#cy.zoom() * factor, renderedPosition: centre });
  }
}

const shortened = (text) =>
  text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text;

function style() {
  const page = getComputedStyle(document.documentElement);
  const colour = (name) => page.getPropertyValue(`--${name}`).trim();
  const text = {
    label: "data(shown)",
    "font-family": "Golos Text, sans-serif",
    "text-wrap": "wrap",
  };
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  const box = (fill, border) => ({
    "background-color": colour(fill),
    "border-color": colour(border),
  });
  const words = (edge) => labelWidth(edge) / 2 + 16;
  const rules = {
    node: {
      ...text,
      ...box("accent-soft", "accent"),
      color: colour("ink"),
      shape: "round-rectangle",
      width: (node) => Math.min(node.data("shown").length * 7.5, 260) + 18,
      height: (node) => (node.data("shown").length > 34 ? 34 : 26),
      "border-width": 1,
      "font-size": 13,
      "text-max-width": 265,
      "text-valign": "center",
    },
    'node[label = "Codex"]': { ...box("accent", "accent"), color: colour("on-accent") },
    'node[label = "Entity"]': { ...box("shade", "edge"), "corner-radius": 13 },
    "node.current": { "border-width": 3, "border-color": colour("ink") },
    edge: {
      ...text,
      ...line("edge"),
      color: colour("muted"),
      width: 1,
      "curve-style": "bezier",
      "target-arrow-shape": "triangle",
      "font-size": 12,
      "text-max-width": 220,
      "text-background-color": colour("card"),
      "text-background-opacity": 0.9,
    },
    // A branch has its words on its own last stretch, next to the node that it leads out to.
    "edge.branch": { "curve-style": "round-taxi", "taxi-direction": "horizontal", label: "" },
    "edge.outward": { "taxi-turn": 15, "target-label": "data(shown)", "target-text-offset": words },
    // Its arrowhead would be on the trunk that all the branches share.
    "edge.inward": {
      "taxi-turn": -15,
      "target-arrow-shape": "none",
      "source-label": (edge) => `◄ ${edge.data("shown")}`,
      "source-text-offset": words,
    },
    'edge[type = "REFERS_TO"]': { ...line("care"), width: 1.5 },
    'edge[type = "MENTIONS"]': { "line-style": "dashed" },
  };
  return Object.entries(rules).map(([selector, rule]) => ({ selector, style: rule }));
}
