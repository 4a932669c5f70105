/** The page's words. An element names its string in `data-text` or `data-label`. */
import en from "../../../../app/vicinage/studies/wording/en.json";
import es from "../../../../app/vicinage/studies/wording/es.json";
import type { Strings } from "../answer/api";

export type Key = keyof typeof en;

const BUILT_IN: Strings = { en, es: es satisfies typeof en };
const RIGHT_TO_LEFT = /^(ar|fa|he|ps|ur|yi)\b/;

let language = "en";
let overrides: Strings[] = [];

/** The first wish that is on offer, exactly or without its region. */
export function chooseLanguage(wishes: (string | null)[], offered: string[]): string | undefined {
  return wishes
    .flatMap((wish) => (wish ? [wish.toLowerCase(), wish.toLowerCase().split("-")[0]] : []))
    .map((wish) => offered.find((offer) => offer.toLowerCase() === wish))
    .find(Boolean);
}

/** Earlier `strings` win over later ones, and all of them over the built-in wording. */
export function setWording(chosen: string, strings = overrides): void {
  language = chosen;
  overrides = strings;
  document.documentElement.lang = language;
  document.documentElement.dir = RIGHT_TO_LEFT.test(language) ? "rtl" : "ltr";
  document.querySelectorAll<HTMLElement>("[data-text], [data-label]").forEach(fill);
}

export function say(target: HTMLElement, key: Key, count?: number): void {
  Object.assign(target.dataset, { text: key, count: count ?? "" });
  fill(target);
}

export function label(target: HTMLElement, key: Key): void {
  target.dataset.label = key;
  fill(target);
}

function fill(target: HTMLElement): void {
  const { text, label, count } = target.dataset;
  if (label) target.setAttribute("aria-label", lookUp(label));
  if (label && target instanceof HTMLButtonElement) target.title = lookUp(label);
  if (!text) return;
  const words = lookUp(text).replaceAll("{count}", Number(count).toLocaleString(language));
  // Screen readers read a live region again whenever it is written to.
  if (target.textContent !== words) target.textContent = words;
}

function lookUp(key: string): string {
  const sources = [
    ...overrides.map((strings) => strings[language]),
    BUILT_IN[language.split("-")[0]!],
    BUILT_IN.en,
  ];
  return sources.find((source) => source?.[key])?.[key] ?? key;
}
