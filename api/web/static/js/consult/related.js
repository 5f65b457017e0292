// Under an answer: the exceptions, the liability and the case law that refer to its provisions.

import { h } from "../core/dom.js";
import { provisionList } from "../law/provision.js";

const BEARINGS = {
  exception: "Исключения",
  liability: "Ответственность",
  explanation: "Судебная практика и разъяснения",
  reference: "Другие нормы, которые на неё ссылаются",
};

export function relatedLinks({ related, related_omitted: omitted }) {
  const groups = Object.entries(BEARINGS).map(([bearing, title]) => {
    const links = related.filter((link) => link.bearing === bearing);
    const summary = h("summary", `${title}: ${links.length}`);
    const open = bearing !== "reference";
    return links.length > 0 && h("details", { open }, summary, provisionList(links));
  });
  const rest = `Не показано ещё ${omitted}: откройте норму в акте.`;
  return (
    related.length > 0 &&
    h(
      "section.related.stack.tight",
      h("h3.caption", "Что ещё относится к этой норме"),
      groups,
      omitted > 0 && h("p.muted", rest),
    )
  );
}
