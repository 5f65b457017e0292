// Drawing nodes and links with Cytoscape. Its labels are painted on a canvas, never markup.

import cytoscape from "../../vendor/cytoscape/cytoscape.esm.min.js";
import { button, h } from "../core/dom.js";

const LINKS = { REFERS_TO: "ссылается", DEFINES: "определяет", NEXT: "далее" };
const LEGEND = { codex: "акт", provision: "норма", entity: "понятие", refers: "ссылка" };
const LONGEST_LABEL = 60;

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
      h("ul.legend", Object.entries(LEGEND).map(([kind, title]) => h(`li.${kind}`, title))),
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
    for (const { source, target, type, predicate } of links) {
      const id = JSON.stringify([source.id, type, predicate, target.id]);
      const shown = shortened(predicate ?? LINKS[type] ?? "");
      if (!cy.hasElementWithId(id)) cy.add({ data: { id, source: source.id, target: target.id, type, shown } });
    }
    this.#container.ariaLabel = `Рисунок графа. Узлов: ${cy.nodes().length}, связей: ${cy.edges().length}`;
    if (cy.elements().length > size) this.#arrange();
  }

  highlight(id) {
    this.#graph.nodes().removeClass("current");
    this.#graph.getElementById(id).addClass("current");
  }

  get #graph() {
    if (!this.#cy) {
      this.#cy = cytoscape({ container: this.#container, style: style(), minZoom: 0.15, maxZoom: 2.5 });
      for (const [event, handler] of Object.entries(this.handlers)) {
        if (handler) this.#cy.on(event, "node", ({ target }) => handler(target.data()));
      }
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#cy.style(style()));
    }
    return this.#cy;
  }

  #arrange() {
    const cy = this.#cy.resize();
    // Rings around the busiest node are a start from which the forces settle the same way each time.
    cy.layout({ name: "concentric", minNodeSpacing: 30, levelWidth: () => 2, fit: false }).run();
    cy.layout({
      name: "cose",
      animate: false,
      fit: false,
      nodeDimensionsIncludeLabels: true,
      idealEdgeLength: (edge) => (edge.data("shown") ? 130 : 50),
      nodeOverlap: 30,
      componentSpacing: 50,
    }).run();
    this.#fit();
  }

  #fit() {
    this.#graph.resize().fit(undefined, 45);
    if (this.#cy.zoom() > 1.1) this.#cy.zoom(1.1).center();
  }

  #zoom(factor) {
    const centre = { x: this.#graph.width() / 2, y: this.#cy.height() / 2 };
    this.#cy.zoom({ level: this.#cy.zoom() * factor, renderedPosition: centre });
  }
}

const shortened = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text);

function style() {
  const page = getComputedStyle(document.documentElement);
  const colour = (name) => page.getPropertyValue(`--${name}`).trim();
  const text = { label: "data(shown)", "font-family": "Golos Text, sans-serif", "text-wrap": "wrap" };
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  const box = (fill, border) => ({ "background-color": colour(fill), "border-color": colour(border) });
  const rules = {
    node: {
      ...text,
      ...box("accent-soft", "accent"),
      color: colour("ink"),
      shape: "round-rectangle",
      width: (node) => Math.min(node.data("shown").length * 7.5, 125) + 18,
      height: (node) => Math.ceil(node.data("shown").length / 16) * 14 + 16,
      "border-width": 1,
      "font-size": 13,
      "text-max-width": 130,
      "text-valign": "center",
    },
    'node[label = "Codex"]': { ...box("accent", "accent"), color: colour("on-accent") },
    'node[label = "Entity"]': { ...box("shade", "edge"), "corner-radius": 16 },
    "node.current": { "border-width": 3, "border-color": colour("ink") },
    edge: {
      ...text,
      ...line("edge"),
      color: colour("muted"),
      width: 1,
      "curve-style": "bezier",
      "target-arrow-shape": "triangle",
      "font-size": 11,
      "text-max-width": 110,
      "text-background-color": colour("card"),
      "text-background-opacity": 0.9,
    },
    'edge[type = "REFERS_TO"]': { ...line("care"), width: 1.5 },
    'edge[type = "MENTIONS"]': { "line-style": "dashed" },
  };
  return Object.entries(rules).map(([selector, rule]) => ({ selector, style: rule }));
}
