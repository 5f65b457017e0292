// Dropping files in, and each file's progress and report.

import { address, events } from "../core/api.js";
import { button, field, fill, form, h } from "../core/dom.js";
import { failure } from "../core/feedback.js";
import { to } from "../core/links.js";
import { workspace } from "../core/session.js";
import { actName, counted, editionName } from "../core/words.js";

const OUTCOMES = {
  loaded: "Загружен",
  replaced: "Заменён",
  unchanged: "Уже загружен, ничего не изменилось",
  same_text: "Уже загружен с тем же текстом",
  updated: "Текст тот же, пометки обновлены",
  reread: "Разобран заново",
};

/** Files may be dropped anywhere on `page`. `onLoaded` is called after each one. */
export function uploader(page, onLoaded) {
  const list = h("ul.acts", { "aria-label": "Загрузки" });
  const stated = requisites();
  // One at a time: loads would only slow each other, and questions with them.
  let queue = Promise.resolve();
  let unsent = 0;

  function enqueue(file, options, card) {
    const status = h("div.stack.tight", { role: "status" }, h("p.muted", "В очереди"));
    fill(card, h("strong", file.name), status);
    unsent += 1;
    queue = queue.then(async () => {
      const result = await send(file, options, status).catch((error) => ({
        acts: [],
        error: error.message,
      }));
      unsent -= 1;
      const again = (changed) => enqueue(file, changed, card);
      const mayRetry = result.error || result.acts.some(({ outcome }) => outcome === "same_text");
      fill(status, result.acts.map(report), result.error && failure({ message: result.error }));
      if (mayRetry && !refusal(file)) card.append(retry(options, again));
      onLoaded();
    });
  }

  function add(files) {
    const options = stated.read();
    if (!stated.isValid()) return;
    for (const file of files)
      enqueue(file, options, list.appendChild(h("li.card.stack.tight.report")));
    // They describe these files, and must not stick to the next ones.
    stated.clear();
  }

  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    accept: workspace.suffixes.join(),
  });
  picker.addEventListener("change", () => {
    add([...picker.files]);
    picker.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (page.hidden || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      page.classList.toggle("dragging", type === "dragover");
      if (type === "drop") add([...event.dataTransfer.files]);
    });
  }
  addEventListener("beforeunload", (event) => unsent > 1 && event.preventDefault());

  const formats = workspace.suffixes.map((suffix) => suffix.slice(1).toUpperCase()).join(", ");
  const zone = h(
    "div.drop",
    h("p", "Перетащите сюда файлы с актами или"),
    button("Выбрать файлы", () => picker.click(), ".primary"),
    picker,
    h(
      "small.muted",
      `${formats}, до ${megabytes()} МБ. Пока идёт загрузка, можно задавать вопросы.`,
    ),
    h("details", h("summary", "Указать реквизиты или заменить редакцию"), stated.element),
  );
  return h("section.stack", { "aria-label": "Загрузка" }, zone, list);
}

const megabytes = () => Math.floor(workspace.max_bytes / 2 ** 20);

// The server refuses these too, but a browser that is still sending may not show its words.
function refusal({ name, size }) {
  if (!workspace.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix))) {
    return `Этот формат не читается: сохраните акт как ${workspace.suffixes.join(", ")}.`;
  }
  return size > workspace.max_bytes && `Файл больше ${megabytes()} МБ: разделите его.`;
}

async function send(file, options, status) {
  if (refusal(file)) throw new Error(refusal(file));
  const step = h("p.waiting", "Передача и чтение файла…");
  const bar = h("progress", { "aria-label": `Загрузка ${file.name}` });
  fill(status, step, bar);
  for await (const { name, data } of events(
    address("/v1/uploads", { name: file.name, ...options }),
    file,
  )) {
    if (name === "result") return data;
    if (name === "error") throw new Error(data.detail);
    if (step.textContent !== data.step) fill(step, data.step);
    if (data.total) bar.value = data.done / data.total;
    else bar.removeAttribute("value");
  }
  throw new Error("Связь прервалась до конца загрузки: проверьте, появился ли акт в списке.");
}

/** Messages name the command line's flags, so each field shows its flag. */
function requisites(given = {}) {
  const act = h("input", {
    value: given.act,
    placeholder: "Федеральный закон от 27.07.2006 № 152-ФЗ",
  });
  const edition = h("input", { type: "date", max: "2999-12-31", value: given.edition });
  const effective = h("input", { type: "date", max: "2999-12-31", value: given.effective });
  const replace = h("input", { type: "checkbox", checked: given.replace });
  const element = h(
    "div.stack.tight.requisites",
    field("Акт, если в файле нет заголовка (--act)", act),
    h(
      "div.actions",
      field("Редакция от (--edition)", edition),
      field("Действует с (--effective)", effective),
    ),
    h("label.tick", replace, "Заменить загруженную редакцию той же даты (--replace)"),
  );
  return {
    element,
    isValid: () => edition.reportValidity() && effective.reportValidity(),
    read: () => ({
      act: act.value.trim(),
      edition: edition.value,
      effective: effective.value,
      replace: replace.checked,
    }),
    clear() {
      act.value = edition.value = effective.value = "";
      replace.checked = false;
    },
  };
}

function retry(options, again) {
  const stated = requisites(options);
  const submit = h("p", h("button", "Загрузить ещё раз"));
  const fields = form(".stack.tight", () => again(stated.read()), stated.element, submit);
  return h("details", h("summary", "Уточнить и повторить"), fields);
}

export function report(loaded) {
  const { counts, pages, repealed, notes, cautions, problems, remarks, set_aside } = loaded.report;
  const units = Object.entries(counts).map(([kind, count]) => `${kind} — ${count}`);
  const lines = (texts) =>
    h(
      "ul",
      texts.map((text) => h("li", text)),
    );
  const located = problems.map(({ message, page }) => message + (page ? ` (с. ${page})` : ""));
  const toCheck = counted(problems.length, "замечание", "замечания", "замечаний");
  return h(
    "div.stack.tight",
    h(
      "div.actions",
      h("span.badge.attention", OUTCOMES[loaded.outcome]),
      h("a", { href: to("read", loaded.act_id) }, `${actName(loaded)}, ${editionName(loaded)}`),
    ),
    h("p", pages && `Страниц: ${pages}. `, `Разобрано: ${units.join(", ")}.`),
    h("p.muted", `Утратили силу: ${repealed}; примечаний: ${notes}; предупреждений: ${cautions}.`),
    remarks.map((remark) => h("p.muted", remark)),
    problems.length
      ? h("div.warning", h("strong", `Сверьте с файлом, ${toCheck}:`), lines(located))
      : h("p", "Замечаний к разбору нет."),
    set_aside.length > 0 &&
      h(
        "details",
        h("summary", `Не вошло в нормы: заголовок, подписи, колонтитулы (${set_aside.length})`),
        lines(set_aside),
      ),
  );
}
