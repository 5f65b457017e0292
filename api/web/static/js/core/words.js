// Dates and counts in Russian.

const PLURALS = new Intl.PluralRules("ru");

/** 2024-08-08 as 08.08.2024. A day has no time zone, so it never goes through Date. */
export const day = (iso) => iso.split("-").reverse().join(".");

export const moment = (iso) =>
  new Date(iso).toLocaleString("ru", { dateStyle: "short", timeStyle: "short" });

export function counted(number, one, few, many) {
  const word = { one, few }[PLURALS.select(number)] ?? many;
  return `${number.toLocaleString("ru")}\u00a0${word}`;
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const folded = (text) => text.toLowerCase().replaceAll("ё", "е");

export function actName({ act, code_part }) {
  return code_part ? `${act}, часть ${code_part}` : act;
}

/** The short name, where it is not the title over again. */
export const shortName = (act) => (act.title && act.title !== act.act ? actName(act) : "");

export function editionName({ edition, effective }) {
  return `ред. от ${day(edition)}${effective ? `, действует с ${day(effective)}` : ""}`;
}
