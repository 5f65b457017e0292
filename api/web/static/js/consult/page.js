// The consultation: a conversation's questions and answers.

import { get, newId } from "../core/api.js";
import { button, fill, h, isNarrow } from "../core/dom.js";
import { load, toast } from "../core/feedback.js";
import { rename, to } from "../core/links.js";
import { workspace } from "../core/session.js";
import { closePanel } from "../law/panel.js";
import { emptyLibrary } from "../library/empty.js";
import { compare } from "./compare.js";
import { composer, questionSettings } from "./composer.js";
import { conversationList } from "./conversations.js";
import { Turn } from "./turn.js";

export function mount(root) {
  const list = conversationList();
  const box = composer({ onAsk: askTyped, onCompare: compare });
  // Apart, so that a question asked while the stored ones are still loading is not wiped out.
  const past = h("div");
  const fresh = h("div.fresh");
  const thread = h("div.thread", past, fresh);
  let conversationId = "";
  let lastTurn;
  const heading = h("h1.unseen", "Консультация");
  fill(
    root,
    h("div.with-side.consultation", list.element, h("div.column", heading, thread, box.element)),
  );

  function exchange(question, isRerun) {
    const turn = new Turn(question, {
      onSettled: () => turn === lastTurn && prompt(),
      onChange: () => list.refresh(conversationId),
      onProcedure: (procedure) => ask({ ...question, procedure }),
      onRerun: (runId, change) => append(question, true).run(`/v1/runs/${runId}/rerun`, change),
    });
    lastTurn = turn;
    const notes = [...questionSettings(question), isRerun && "повтор с другим выбором или фактами"];
    const asked = h(
      "header.question",
      h("h2.lines", question.text),
      h("small.muted", notes.filter(Boolean).join(" · ")),
    );
    return { turn, element: h("article.exchange", asked, turn.element) };
  }

  function append(question, isRerun) {
    const { turn, element } = exchange(question, isRerun);
    fresh.append(element);
    element.scrollIntoView({ block: "start" });
    prompt();
    return turn;
  }

  function prompt() {
    const opening = conversationId ? "Уточняющий вопрос…" : "Опишите ситуацию или задайте вопрос…";
    box.text.placeholder = lastTurn?.isWaiting ? "Ответ на вопрос выше: да, нет, номер…" : opening;
  }

  function ask({ text, ...settings }) {
    if (!conversationId) load(past, () => null);
    conversationId ||= newId();
    rename(to("ask", conversationId));
    const request = { question: text, ...settings, conversation_id: conversationId };
    return append({ text, ...settings }).run("/v1/ask", request);
  }

  async function askTyped(question) {
    box.text.value = box.procedure.value = "";
    const isReply = lastTurn?.isWaiting && !question.procedure && !question.text.includes("?");
    if (await (isReply ? lastTurn.reply(question.text) : ask(question))) return;
    // A refused question is not stored, so it goes back to be corrected.
    if (!box.text.value) {
      box.text.value = question.text;
      box.procedure.value = question.procedure ?? "";
    }
  }

  async function earlier(id) {
    const runs = await get(`/v1/conversations/${encodeURIComponent(id)}`);
    if (id === conversationId && runs.length) box.continueFrom(runs.at(-1).question);
    return runs.map((run) => {
      const { turn, element } = exchange(run.question, run.parent_id);
      turn.show(run);
      return element;
    });
  }

  async function welcome() {
    const { names, procedures } = await box.refresh();
    if (!names.length) return h("div.welcome", emptyLibrary());
    const choose = (id) => {
      box.procedure.value = id;
      box.text.focus();
    };
    const stepwise = procedures.filter(({ acts }) => acts.some((act) => names.includes(act)));
    return h(
      "div.welcome.stack",
      h("h2", "Вопрос по загруженным актам"),
      h("p", workspace.model ? WITH_MODEL : WITHOUT_MODEL),
      h("p.muted", "Поиск идёт по: ", h("a", { href: to("library") }, listed(names))),
      stepwise.length > 0 && h("h3.caption", "Разобрать ситуацию по шагам"),
      h(
        "div.actions",
        stepwise.map(({ id, title }) => button(title, () => choose(id))),
      ),
    );
  }

  return async ({ path, query, isReturn }) => {
    list.refresh(path);
    if (path) box.refresh().catch((error) => toast(error.message));
    if (path && isReturn) return;
    closePanel();
    conversationId = path;
    fill(past);
    fill(fresh);
    lastTurn = null;
    prompt();
    const shown = () => past.lastElementChild?.scrollIntoView();
    if (path) return load(past, () => earlier(path), { shown });
    if (!isReturn) box.continueFrom(null);
    if (!isNarrow()) box.text.focus();
    await load(past, welcome);
    if (query.has("procedure")) box.procedure.value = query.get("procedure");
  };
}

const WITH_MODEL =
  "Каждое утверждение модели сверяется с текстом нормы. Неподтверждённое показано отдельно, " +
  "а если в актах ответа нет, Правограф так и скажет.";
const WITHOUT_MODEL =
  "Языковая модель не подключена: в ответ вы получите сами нормы, дословно, а развилки " +
  "процедур выберете сами. Если в актах ответа нет, Правограф так и скажет.";

function listed(names) {
  const more = names.length - 6;
  return names.slice(0, 6).join(", ") + (more > 0 ? ` и ещё ${more}` : "");
}
