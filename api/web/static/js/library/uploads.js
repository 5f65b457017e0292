// Dropping files in, and each file's progress and report.

import { address, events, get, request } from "../core/api.js";
import { button, field, fill, form, h } from "../core/dom.js";
import { action, failure, toast } from "../core/feedback.js";
import { to } from "../core/links.js";
import { worded } from "../core/remedies.js";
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

const POLL_MS = 1000;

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
      let id;
      const onTaken = (upload) => {
        id = upload.id;
        unsent -= 1;
      };
      const result = await send(file, options, status, onTaken).catch((error) => ({
        acts: [],
        error: error.message,
      }));
      if (!id) unsent -= 1;
      const again = (changed) => {
        forget(id).catch((error) => toast(error.message));
        enqueue(file, changed, card);
      };
      finish(card, status, id, result, !refusal(file) && retry(options, again));
    });
  }

  function finish(card, status, id, { acts, error }, remedy) {
    const mayRetry = error || acts.some(({ outcome }) => outcome === "same_text");
    const dismiss = async () => {
      await forget(id);
      card.remove();
    };
    fill(status, acts.map(report), error && failure({ message: error }));
    card.append(h("div", mayRetry && remedy), h("p", action("Скрыть", dismiss, ".small.quiet")));
    onLoaded();
  }

  /** An upload from before the page was reloaded. The browser no longer has its file. */
  async function follow(upload) {
    const status = h("div.stack.tight", { role: "status" });
    const card = list.appendChild(newCard(h("strong", upload.name), status));
    const show = upload.result ? null : progressOf(upload.name, status);
    while (upload && !upload.result) {
      if (upload.progress) show(upload.progress);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const all = await get("/v1/uploads").catch(() => [upload]);
      upload = all.find(({ id }) => id === upload.id);
    }
    if (!upload) return card.remove();
    const choose = (options) => {
      stated.write(options);
      picker.click();
    };
    finish(card, status, upload.id, upload.result, retry({}, choose));
  }

  function add(files) {
    const options = stated.read();
    if (!stated.isValid()) return;
    for (const file of files) enqueue(file, options, list.appendChild(newCard()));
    // They describe these files, and must not stick to the next ones.
    stated.write({});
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
  addEventListener("beforeunload", (event) => unsent > 0 && event.preventDefault());
  get("/v1/uploads").then(
    (uploads) => uploads.forEach(follow),
    (error) => toast(error.message),
  );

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

const newCard = (...content) => h("li.card.stack.tight.report", content);

const forget = async (id) => id && request("DELETE", `/v1/uploads/${id}`);

const megabytes = () => Math.floor(workspace.max_bytes / 2 ** 20);

// The server refuses these too, but a browser that is still sending may not show its words.
function refusal({ name, size }) {
  if (!workspace.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix))) {
    return `Этот формат не читается: сохраните акт как ${workspace.suffixes.join(", ")}.`;
  }
  return size > workspace.max_bytes && `Файл больше ${megabytes()} МБ: разделите его.`;
}

/** Shows a bar in `status`, and gives the function that moves it. */
export function progressOf(name, status) {
  const line = h("p.waiting", "Передача и чтение файла…");
  const bar = h("progress", { "aria-label": `Загрузка ${name}` });
  fill(status, line, bar);
  return ({ step, done, total }) => {
    if (line.textContent !== step) fill(line, step);
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  };
}

async function send(file, options, status, onTaken) {
  if (refusal(file)) throw new Error(refusal(file));
  const show = progressOf(file.name, status);
  const path = address("/v1/uploads", { name: file.name, ...options });
  for await (const { name, data } of events(path, file)) {
    if (name === "result") return data;
    if (name === "error") throw new Error(data.detail);
    (name === "started" ? onTaken : show)(data);
  }
  throw new Error("Связь прервалась до конца загрузки: проверьте, появился ли акт в списке.");
}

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
    field("Акт, если в файле нет заголовка", act),
    h(
      "div.actions",
      field("Редакция от", edition),
      field("Действует с", effective),
    ),
    h("label.tick", replace, "Заменить загруженную редакцию той же даты"),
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
    write(options) {
      act.value = options.act ?? "";
      edition.value = options.edition ?? "";
      effective.value = options.effective ?? "";
      replace.checked = Boolean(options.replace);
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
      h("a", { href: to("read", loaded.key) }, `${actName(loaded)}, ${editionName(loaded)}`),
    ),
    h("p", pages && `Страниц: ${pages}. `, `Разобрано: ${units.join(", ")}.`),
    h("p.muted", `Утратили силу: ${repealed}; примечаний: ${notes}; предупреждений: ${cautions}.`),
    remarks.map((remark) => h("p.muted", worded(remark))),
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
