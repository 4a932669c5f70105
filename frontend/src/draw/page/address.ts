/** Address search. The text goes in a request's body, and is kept nowhere. */
import type { Api, Position } from "../answer/api";
import { create, element } from "./dom";
import { hideNotice, showNotice } from "./screen";

export function offerAddressSearch(api: Api, choose: (position: Position) => void): void {
  const form = element<HTMLFormElement>("search");
  const input = element<HTMLInputElement>("address");
  const list = element("matches");
  let searches = 0;

  function close(): void {
    searches += 1;
    list.replaceChildren();
  }

  async function search(): Promise<void> {
    const text = input.value.trim();
    if (!text) return;
    const own = ++searches;
    const reply = await api.address(text).catch(() => null);
    if (own !== searches) return;
    const matches = (reply?.candidates ?? []).map(({ label, lon, lat }) => {
      const button = create("button", { type: "button", textContent: label });
      button.addEventListener("click", () => {
        input.value = label;
        close();
        choose({ lon, lat });
      });
      return create("li", {}, button);
    });
    list.replaceChildren(...matches);
    if (matches.length === 0) return showNotice(reply ? "address_none" : "address_failed");
    hideNotice();
    // This also puts a phone's keyboard away, which would cover the matches.
    list.querySelector("button")?.focus();
  }

  form.hidden = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void search();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("button")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      event.preventDefault();
      stops[stops.indexOf(event.target as HTMLInputElement) + move]?.focus();
    } else if (event.key === "Escape") {
      close();
      input.focus();
    }
  });
  input.addEventListener("input", close);
  element("map").addEventListener("pointerdown", close);
}
