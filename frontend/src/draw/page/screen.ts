/** Which parts of the page show: those of a step, a passing notice, or a closing card. */
import { element } from "./dom";
import { say, type Key } from "./wording";

export type Step = "loading" | "locate" | "paint" | "ended";

export interface Action {
  label: Key;
  run: () => void;
}

export function showStep(step: Step): void {
  if (document.body.dataset.step === step) return;
  const hadFocus = document.hasFocus() && document.activeElement !== document.body;
  document.body.dataset.step = step;
  for (const part of document.querySelectorAll<HTMLElement>("[data-steps]")) {
    part.hidden = !part.dataset.steps?.includes(step);
  }
  element("map").inert = step === "ended";
  hideNotice();
  // The pressed button has gone. Focus is never taken from the survey around the page.
  if (hadFocus) element(`${step}-heading`).focus({ preventScroll: true });
}

export function showNotice(text: Key, action?: Action, count?: number): void {
  element("notice").hidden = false;
  say(element("notice-text"), text, count);
  offer("notice-action", action);
}

export function hideNotice(): void {
  element("notice").hidden = true;
}

export function showEnding(title: Key, text: Key, action?: Action): void {
  say(element("ended-heading"), title);
  say(element("ending-text"), text);
  element("ending").dataset.kind = title;
  offer("ending-action", action);
  showStep("ended");
}

/** What to tell a respondent who has nothing left to do here. */
export const FAREWELL: Key = parent === window ? "continue_link" : "continue_survey";

function offer(id: string, action?: Action): void {
  const button = element(id);
  button.hidden = !action;
  button.onclick = action?.run ?? null;
  if (action) say(button, action.label);
}
