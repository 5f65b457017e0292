// An edition's table of contents, with a filter.

import { fill, h, isNarrow, select } from "../core/dom.js";
import { go, to } from "../core/links.js";
import { actName, editionName, folded } from "../core/words.js";

export function contentsView({ edition, editions, entries }) {
  const list = h("div.contents");
  const filter = h("input", {
    type: "search",
    "aria-label": "Найти в оглавлении",
    placeholder: "Номер или слова заголовка",
  });
  const details = h(
    "details",
    { open: !isNarrow() },
    h("summary", "Оглавление"),
    h("div.stack.tight", filter, list),
  );
  let currentKey = "";

  const link = ({ key, heading, repealed, warned }) =>
    h(
      `a${repealed ? ".muted" : ""}`,
      { href: to("read", key), "aria-current": key === currentKey ? "true" : null, title: heading },
      h("span.clamp", heading),
      repealed && h("small", "утратила силу"),
      warned && !repealed && h("small.warned", "есть предупреждение"),
    );

  function draw() {
    const wanted = folded(filter.value).split(/\s+/);
    const found = entries.filter(({ heading }) =>
      wanted.every((word) => folded(heading).includes(word)),
    );
    let above = [];
    const items = found.flatMap((entry) => {
      const begun = entry.divisions.filter((division) => !above.includes(division));
      above = entry.divisions;
      return [...begun.map((division) => h("li.division", division)), h("li", link(entry))];
    });
    fill(list, items.length ? h("ul.side-list", items) : h("p.muted", "Таких заголовков нет."));
  }

  // The same article is opened in the other edition, if that has it.
  const switchEdition = ({ target }) =>
    go(to("read", currentKey.replace(edition.key, target.value) || target.value));
  const choices = editions.toReversed().map((each) => [each.key, editionName(each)]);
  const element = h(
    "nav.side",
    { "aria-label": "Оглавление акта" },
    h("div", h("strong", actName(edition)), " · ", h("a", { href: to("read") }, "все акты")),
    editions.length > 1
      ? select(choices, edition.key, { "aria-label": "Редакция", onchange: switchEdition })
      : h("p.muted", editionName(edition)),
    details,
  );
  filter.addEventListener("input", draw);
  filter.addEventListener(
    "keydown",
    ({ key }) => key === "Enter" && list.querySelector("a")?.click(),
  );
  draw();

  return {
    element,
    mark(key) {
      currentKey = key;
      // A choice that led nowhere, or was undone by Back, must not name another edition.
      for (const chooser of element.querySelectorAll("select")) chooser.value = edition.key;
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      const current = [...list.querySelectorAll("a")].find(({ hash }) => hash === to("read", key));
      current?.setAttribute("aria-current", "true");
      if (isNarrow()) details.open = false;
      else if (current) reveal(current, list);
    },
  };
}

function reveal(item, list) {
  const top = item.offsetTop - list.scrollTop;
  if (top < 0 || top > list.clientHeight - item.offsetHeight) {
    list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }
}
