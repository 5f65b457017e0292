// The library: what is loaded, what is missing, loading and removal.

import { get } from "../core/api.js";
import { fill, h, table } from "../core/dom.js";
import { action, confirmed, load } from "../core/feedback.js";
import { holdings } from "../core/holdings.js";
import { to } from "../core/links.js";
import { may } from "../core/session.js";
import { actName, counted, day, editionName, moment, shortName } from "../core/words.js";
import { removeAct } from "../review/tools.js";
import { affectedList } from "./affected.js";
import { emptyLibrary } from "./empty.js";
import { portal } from "./portal.js";
import { uploader } from "./uploads.js";

const MISSING_SHOWN = 10;

export function mount(root) {
  const held = h("div.stack");
  const refresh = () => load(held, async () => heldView(await holdings(), refresh));
  fill(
    root,
    h(
      "div.page.stack",
      h("h1", "Библиотека"),
      may("admin") && [uploader(root, refresh), portal(refresh)],
      held,
    ),
  );
  return refresh;
}

function heldView({ acts, missing_parts, missing_acts }, refresh) {
  if (!acts.length) return emptyLibrary({ withLink: false });
  const histories = [...Map.groupBy(acts, (edition) => edition.act_id).values()];
  const missing = missing_acts
    .slice(0, MISSING_SHOWN)
    .map(({ act, references }) => [act, `${references}`]);
  return [
    h("h2", `Загружено: ${counted(histories.length, "акт", "акта", "актов")}`),
    Object.entries(missing_parts).map(([code, parts]) =>
      h("p.warning", `${code} загружен не полностью. Нет частей: ${parts.join(", ")}.`),
    ),
    h(
      "ul.acts",
      histories.map((history) => actCard(history, refresh)),
    ),
    missing.length > 0 && [
      h("h2", "Что стоит загрузить"),
      table("Недостающие акты", ["Акт, на который ссылаются загруженные", "Ссылок"], missing),
    ],
  ];
}

function actCard(history, refresh) {
  const latest = history.at(-1);
  const number = !latest.act.includes(latest.number) && `№ ${latest.number}`;
  const requisites = [shortName(latest), latest.adopted && `от ${day(latest.adopted)}`, number];
  return h(
    "li.card.stack.tight",
    h("h3", h("a", { href: to("read", latest.act_id) }, latest.title || latest.act)),
    h(
      "div.actions",
      h("p.muted.grow", requisites.filter(Boolean).join(" ")),
      history.length > 1 &&
        h("a", { href: to("read", latest.key, { view: "diff" }) }, "Сравнить редакции"),
    ),
    history.toReversed().map((edition) => editionRow(edition, history.length, refresh)),
    history.length > 1 && affectedBy(latest),
  );
}

function affectedBy({ act_id }) {
  const region = h("div");
  const ontoggle = ({ target }) =>
    target.open &&
    load(region, async () => affectedList(await get("/v1/affected", { act: act_id })));
  return h("details", { ontoggle }, h("summary", "Что затронула последняя редакция"), region);
}

function editionRow(edition, editions, refresh) {
  const name = `${actName(edition)}, ${editionName(edition)}`;
  const remove = async () => {
    const fate =
      editions > 1 ? "Другие редакции акта останутся." : "Других редакций этого акта нет.";
    const text = [
      name,
      `${fate} Прежние ответы сохранятся. Вернуть текст можно, снова загрузив файл.`,
    ];
    if (!(await confirmed("Удалить из библиотеки?", text, "Удалить"))) return;
    await removeAct(edition);
    await refresh();
  };
  const size = counted(edition.provisions, "положение", "положения", "положений");
  return h(
    "div.actions.edition",
    h("a", { href: to("read", edition.key) }, editionName(edition)),
    h("span.muted", size),
    editions > 1 && edition.latest && h("span.badge", "последняя из загруженных"),
    edition.repealed && h("span.badge.refuted", "утратил силу"),
    edition.ocr && h("span.badge.doubtful", "распознан с изображения"),
    edition.fetched_at &&
      h(
        "span.muted",
        { title: edition.fetched_from },
        `получен с портала ${moment(edition.fetched_at)}`,
      ),
    may("admin") &&
      action("Удалить", remove, ".small.quiet.danger.end", { "aria-label": `Удалить ${name}` }),
  );
}
