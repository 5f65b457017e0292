// Draft procedures: the reviewer's list, and one draft with its faults and its approval.

import { get, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { action, confirmed } from "../core/feedback.js";
import { go, redirect, to } from "../core/links.js";
import { worded } from "../core/remedies.js";
import { user } from "../core/session.js";
import { publish } from "../review/tools.js";
import { procedureView } from "./view.js";

export const draftAddress = (id) => to("procedures", "", { draft: id });

export function draftList(drafts, refresh) {
  const card = ({ file, id, title, description, obstacles }) =>
    h(
      "li.card.stack.tight",
      h("h3", id ? h("a", { href: draftAddress(id) }, title) : `Не читается: ${file}`),
      h("p", description),
      obstacleList(obstacles),
      h("p", discardButton(file, refresh)),
    );
  return drafts.length ? h("ul.cards", drafts.map(card)) : h("p.muted", "Черновиков нет.");
}

const obstacleList = (obstacles) =>
  obstacles.map((text) => h("p.failure", `Утвердить нельзя. ${worded(text)}`));

function discardButton(file, done) {
  const discard = async () => {
    if (!(await confirmed("Удалить черновик?", "Вернуть его будет нельзя.", "Удалить"))) return;
    await request("DELETE", `/v1/draft-files/${encodeURIComponent(file)}`);
    await done();
  };
  return action("Удалить черновик", discard, ".small.quiet.danger");
}

export async function draftView(id) {
  const draft = await get(`/v1/drafts/${encodeURIComponent(id)}`);
  const { replaces, obstacles } = draft;
  const replacing = replaces && `Черновик заменит действующую процедуру «${replaces.title}».`;
  const approve = async () => {
    const text = `Процедуру смогут запускать все, и в каждом ответе по ней будет сказано, кто её утвердил: ${user.name}.`;
    if (!(await confirmed("Утвердить процедуру?", [replacing, text], "Утвердить"))) return;
    await publish(draft);
    go(to("procedures", id));
  };
  const cautions = draft.findings.filter(({ severity }) => severity === "warning");
  return [
    h("p", h("a", { href: to("review", "queue") }, "← Ждут решения")),
    procedureView(
      draft,
      obstacleList(obstacles),
      cautions.map(({ line, message }) => h("p.warning", `Строка ${line}: ${worded(message)}`)),
      replaces && [h("p.warning", replacing), difference(replaces.difference)],
      h("details", h("summary", "Файл черновика"), h("pre", draft.yaml)),
      h(
        "div.actions",
        !obstacles.length && action("Утвердить и опубликовать", approve, ".primary"),
        discardButton(draft.file, () => redirect(to("review", "queue"))),
      ),
    ),
  ];
}

function difference(lines) {
  const line = (text) => {
    const tag = { "+": "ins", "-": "del" }[text[0]];
    return tag ? h(tag, text) : `${text.startsWith("@@") ? "…" : text}\n`;
  };
  const body = lines.length ? h("pre.difference", lines.map(line)) : h("p", "Текст совпадает.");
  return h("details", { open: true }, h("summary", "Чем он от неё отличается"), body);
}
