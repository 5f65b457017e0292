// The server words its messages for the command line too. Here a flag becomes the field that stands
// for it, and what only an operator can do, with its commands, settings and paths, is left to them.

const CONTROLS = [
  [/с --replace/g, "с отметкой «Заменить»"],
  [/--replace/g, "повтор с отметкой «Заменить»"],
  [/в --(act|edition|effective)/g, (_, flag) => `в поле «${FIELDS[flag]}»`],
  [/--act (?=")/g, "в поле «Акт» "],
  [/--(act|edition|effective)/g, (_, flag) => `поле «${FIELDS[flag]}»`],
  [/ Запуск сохранён; продолжить: .*/g, ""],
];
const FIELDS = { act: "Акт", edition: "Редакция от", effective: "Действует с" };
const SECTIONS =
  "access|cypher|embedding|ingest|llm|neo4j|portal|procedures|retrieval|runs|tools|verifier";
const OPERATORS = new RegExp(`pravograph [a-z]|(?:^|[ (])--[a-z]|\\b(?:${SECTIONS})\\.[a-z]|/v1/`);
const PATH = /(?<=^|[\s(«'"])(?:\/|[A-Z]:\\)[^\s/\\]+[/\\][^\s,:;)»'"]*/g;
const LEFT = "Исправить это может администратор сервера.";

export function worded(message) {
  const text = CONTROLS.reduce((said, [flag, control]) => said.replace(flag, control), message);
  const clauses = text.split(/(?<=[:;.])\s+(?=\D)/);
  const kept = clauses.filter((clause) => !OPERATORS.test(clause));
  const rest = kept.join(" ").replace(PATH, "на сервере");
  return kept.length === clauses.length ? rest : `${rest.replace(/[:;]$/, ".")} ${LEFT}`.trim();
}
