// Draft procedures: the reviewer's list, and one draft with its faults and its approval.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { action, confirmed } from "../core/feedback.js";
import { go, to } from "../core/links.js";
import { user } from "../core/session.js";
import { publish } from "../review/tools.js";
import { procedureView } from "./view.js";

export const draftAddress = (id) => to("procedures", "", { draft: id });

export async function draftList() {
  const drafts = await get("/v1/drafts");
  if (!drafts.length) {
    return h(
      "p.muted",
      "Черновиков нет. Их создаёт команда ",
      h("code", "pravograph procedure draft"),
      ".",
    );
  }
  const card = ({ id, title, description, notice }) =>
    h(
      "li.card.stack.tight",
      h("h3", h("a", { href: draftAddress(id) }, title)),
      h("p", description),
      h("p.muted", notice),
    );
  return h("ul.cards", drafts.map(card));
}

export async function draftView(id) {
  const draft = await get(`/v1/drafts/${encodeURIComponent(id)}`);
  const approve = async () => {
    const text = `Процедуру смогут запускать все, и в каждом ответе по ней будет сказано, кто её утвердил: ${user.name}.`;
    if (!(await confirmed("Утвердить процедуру?", text, "Утвердить"))) return;
    await publish(draft);
    go(to("procedures", id));
  };
  const finding = ({ line, severity, message }) =>
    h(
      severity === "error" ? "p.failure" : "p.warning",
      line ? `Строка ${line}: ${message}` : message,
    );
  const hasErrors = draft.findings.some(({ severity }) => severity === "error");
  return [
    h("p", h("a", { href: to("review", "queue") }, "← Ждут решения")),
    procedureView(
      draft,
      draft.findings.map(finding),
      h("details", h("summary", "Файл черновика"), h("pre", draft.yaml)),
      hasErrors
        ? h("p.muted", "Исправьте ошибки в файле, и черновик можно будет утвердить.")
        : h("p", action("Утвердить и опубликовать", approve, ".primary")),
    ),
  ];
}
