// Building elements. A string only ever becomes a text node or an attribute, never markup.

/** h("a.button.quiet", {href, onclick}, ...children). Attributes and empty children are optional. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  return fill(element, children);
}

/** Replace an element's children. As in `h`, lists are flattened and `a && b` may stand for b. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function button(label, onclick, style = "", attributes = {}) {
  return h(`button${style}`, { type: "button", onclick, ...attributes }, label);
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

/** `options` are pairs of a value and its label. */
export function select(options, value, attributes = {}) {
  const items = options.map(([key, label]) =>
    h("option", { value: key, selected: key === value }, label),
  );
  return h("select", attributes, items);
}

export function form(style, onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit(event);
  };
  return h(`form${style}`, { onsubmit: submit }, children);
}

/** A table that scrolls sideways by itself, from the keyboard too. */
export function table(label, columns, rows) {
  const head = h(
    "tr",
    columns.map((column) => h("th", { scope: "col" }, column)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell) => h("td", cell)),
    ),
  );
  const region = { role: "region", "aria-label": label, tabindex: 0 };
  return h("div.table", region, h("table", h("thead", head), h("tbody", body)));
}

/** Links to the views of one page: pairs of an address and a label. */
export function tabs(label, links, current) {
  const items = links.map(([href, text]) =>
    h("a", { href, "aria-current": href === current ? "page" : null }, text),
  );
  return h("nav.tabs", { "aria-label": label }, items);
}

/** Text with some stretches wrapped. The server counts `start` and `end` in code points. */
export function withSpans(text, spans, wrap) {
  const letters = Array.from(text);
  const pieces = [];
  let place = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.end <= place) continue;
    const start = Math.max(span.start, place);
    pieces.push(letters.slice(place, start).join(""));
    pieces.push(wrap(letters.slice(start, span.end).join(""), span));
    place = span.end;
  }
  return [...pieces, letters.slice(place).join("")];
}

/** Enter with Ctrl or ⌘ submits a form from its text area. */
export function submitOnCtrlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
}

export const isNarrow = () => matchMedia("(max-width: 900px)").matches;
