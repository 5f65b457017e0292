// The register of a party's duties and powers.

import { address, download, get } from "../core/api.js";
import { button, field, fill, h, select, table } from "../core/dom.js";
import { action, empty, load } from "../core/feedback.js";
import { actNames } from "../core/holdings.js";
import { go, to } from "../core/links.js";
import { warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";
import { graphTabs } from "./tabs.js";

const COLUMNS = ["Норма", "Кто", "Что", "Срок", "Условие", "Ответственность"];

const cells = ({ key, citation, who, modality, action: what, deadline, condition, ...rest }) => [
  button(citation, () => openProvision(key), ".citation"),
  who,
  [h("strong", `${modality}: `), what, warnings(rest.warnings)],
  deadline,
  condition,
  rest.penalties.map((penalty) => h("p", penalty)),
];

async function register(asked) {
  const [{ parties, duties, notice }, names] = await Promise.all([get("/v1/duties", asked), actNames()]);
  const counted = Object.entries(parties).map(([name, count]) => [name, `${name} (${count})`]);
  const party = select([["", "Запреты для всех"], ...counted], asked.party);
  const act = select([["", "Все"], ...names.map((name) => [name, name])], asked.act);
  const onchange = () => go(to("duties", "", { party: party.value, act: act.value }));
  const save = () => download("GET", address("/v1/duties/export", asked));
  return [
    h("div.filters", { onchange }, field("Кто", party), field("Акт", act)),
    h("p.warning", notice),
    duties.length
      ? [h("p", action("Скачать XLSX", save, ".small")), table("Реестр", COLUMNS, duties.map(cells))]
      : empty("Ничего не нашлось: выберите, чьи обязанности показать"),
  ];
}

export function mount(root) {
  const body = h("div.stack.register");
  fill(root, h("div.page.roomy.stack", graphTabs("duties"), h("h1", "Обязанности и права"), body));
  return ({ query, isReturn }) => {
    const asked = { party: query.get("party") ?? "", act: query.get("act") ?? "" };
    if (!isReturn) return load(body, () => register(asked));
  };
}
