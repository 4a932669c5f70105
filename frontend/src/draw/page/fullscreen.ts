/** Full screen by the browser or, where it has none for frames, by the survey page. */
import type { Host } from "../answer/host";
import { element, onClick } from "./dom";

/** Returns a function that leaves full screen, to bring the survey's Next button back in sight. */
export function offerFullScreen(host: Host): () => void {
  const button = element("full-screen");
  const isOn = () => button.getAttribute("aria-pressed") === "true";
  const show = (on: boolean) => button.setAttribute("aria-pressed", String(on));
  const follow = () => show(document.fullscreenElement !== null);

  function set(on: boolean): void {
    if (on === isOn()) return;
    show(on);
    if (!document.fullscreenEnabled) return host.expand?.(on);
    (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(follow);
  }

  button.hidden = !document.fullscreenEnabled && !host.expand;
  onClick("full-screen", () => set(!isOn()));
  document.addEventListener("fullscreenchange", follow);
  return () => set(false);
}
