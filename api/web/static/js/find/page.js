// Search: every place that has some words, or the provisions nearest in meaning.

import { get } from "../core/api.js";
import { field, fill, form, h, select, tabs } from "../core/dom.js";
import { load } from "../core/feedback.js";
import { actNames, holdings } from "../core/holdings.js";
import { go, redirect, to } from "../core/links.js";
import { dateField } from "../consult/composer.js";
import { emptyLibrary } from "../library/empty.js";
import { choiceList, choiceAddress } from "../reader/choices.js";
import { byMeaning, byWords } from "./results.js";

const KINDS = {
  konst: "Конституция",
  fkz: "Конституционные законы",
  fz: "Федеральные законы и кодексы",
  zakon: "Законы РФ и регионов",
  ukaz: "Указы",
  post: "Постановления Правительства",
  postanovlenie: "Иные постановления",
  rasp: "Распоряжения",
  prikaz: "Приказы",
  plenum: "Постановления Пленума",
  obzor: "Обзоры практики",
  sud: "Судебные акты",
  pismo: "Письма",
  akt: "Прочие акты",
};
const HELP =
  "Слова ищутся в любой форме. Фраза в кавычках ищется дословно, а слово с минусом исключается: " +
  "«десяти рабочих дней» -запрос.";

export function mount(root) {
  const words = h("input.grow", { type: "search", "aria-label": "Что искать", required: true });
  const [act, kind] = [h("select"), h("select")];
  const [dateLabel, date] = dateField();
  const ways = h("div");
  const results = h("section.stack", { "aria-label": "Найдено" });
  let by = "";
  const search = () => {
    const sought = { q: words.value.trim(), act: act.value, kind: kind.value, as_of: date.value };
    go(to("find", "", { ...sought, by }));
  };
  const filters = h("div.filters", field("Акт", act), field("Вид акта", kind), dateLabel);
  filters.addEventListener("change", () => words.value && date.checkValidity() && search());
  const query = h("div.actions", words, h("button.primary", "Найти"));
  const editor = form(".stack.tight", search, query, filters);
  fill(root, h("div.page.stack", h("h1", "Поиск"), editor, ways, results));

  /** A filter that the address has is offered, even if the list lacks it. */
  function offer(control, options, value, label = value) {
    const isListed = !value || options.some(([key]) => key === value);
    const all = [["", "Все"], ...options, ...(isListed ? [] : [[value, label]])];
    fill(control, [...select(all, value).options]).value = value;
  }

  async function show(sought, offset) {
    const [names, { acts }] = await Promise.all([actNames(), holdings()]);
    const held = Object.entries(KINDS).filter(([key]) => acts.some((each) => each.kind === key));
    const chosen = acts.find(({ act_id }) => act_id === sought.act);
    offer(act, names.map((name) => [name, name]), sought.act, chosen?.title || chosen?.act);
    offer(kind, held, sought.kind);
    if (!acts.length) return emptyLibrary();
    if (!sought.q) return h("p.muted", HELP);
    return by === "meaning" ? byMeaning(sought) : byWords(sought, offset, HELP);
  }

  /** The top bar's box takes a citation, an act's name or words. */
  async function dispatch(typed) {
    const { kind: found, choices } = await get("/v1/reader/destination", { q: typed });
    if (choices.length > 1) return choiceList(choices);
    const wordsPage = to("find", "", { q: typed, by: typed.trim().endsWith("?") && "meaning" });
    return redirect(found === "words" ? wordsPage : choiceAddress(choices[0]));
  }

  return ({ query: given, isReturn }) => {
    if (isReturn) return;
    const sought = Object.fromEntries(
      ["q", "act", "kind", "as_of"].map((name) => [name, given.get(name) ?? ""]),
    );
    words.value = sought.q || given.get("go");
    date.value = sought.as_of;
    by = given.get("by") ?? "";
    const links = [
      [to("find", "", sought), "Все места"],
      [to("find", "", { ...sought, by: "meaning" }), "По смыслу"],
    ];
    fill(ways, sought.q && tabs("Как искать", links, links[by === "meaning" ? 1 : 0][0]));
    if (given.has("go")) return load(results, () => dispatch(given.get("go")));
    if (!sought.q) words.focus();
    const shown = () => scrollTo(0, 0);
    return load(results, () => show(sought, Number(given.get("offset"))), { shown });
  };
}
