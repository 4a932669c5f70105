/** Full screen by the browser or, where it has none for frames, by the survey page. */
import type { Host } from "../answer/host";
import { element, onClick } from "./dom";

/** Returns a function that leaves full screen, to bring the survey's Next button back in sight. */
export function offerFullScreen(host: Host): () => void {
  const button = element("full-screen");
  const isOn = () => button.getAttribute("aria-pressed") === "true";
  const show = (on: boolean) => button.setAttribute("aria-pressed", String(on));

  function set(on: boolean): void {
    if (on === isOn()) return;
    if (document.fullscreenEnabled) {
      void (on ? document.documentElement.requestFullscreen() : document.exitFullscreen());
    } else {
      host.expand?.(on);
      show(on);
    }
  }

  button.hidden = !document.fullscreenEnabled && !host.expand;
  onClick("full-screen", () => set(!isOn()));
  document.addEventListener("fullscreenchange", () => show(document.fullscreenElement !== null));
  return () => set(false);
}
