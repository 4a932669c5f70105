/** The page's shell. It is small and loads first, so skipping works even if the map never does. */
import { Answer, type Saved } from "./answer/answer";
import { Api, Refusal, type Setup } from "./answer/api";
import { isAllowed, standaloneHost, surveyHost, type Host } from "./answer/host";
import { ask, create, element, onClick } from "./page/dom";
import { offerFullScreen } from "./page/fullscreen";
import { FAREWELL, showEnding, showNotice, showStep } from "./page/screen";
import { chooseLanguage, say, setWording } from "./page/wording";
import "./style/page.css";
import "./style/map.css";
import type { DrawingTool } from "./tool";

type Failure = "closed" | "no_webgl" | "unavailable";

const link = new URLSearchParams(location.search);
const study = location.pathname.split("/").filter(Boolean).at(-1) ?? "";
const surveyOrigin = parent === window ? null : link.get("parent");
const touchScreen = matchMedia("(pointer: coarse)").matches;
const api = new Api(study);

let answer: Answer | undefined;
let tool: DrawingTool | undefined;
let failure: Failure | undefined;
/** The reason for a skip made before the visit had started. */
let earlySkip: string | undefined;

function device(): string {
  if (!touchScreen) return "desktop";
  return Math.min(screen.width, screen.height) < 600 ? "phone" : "tablet";
}

function offerLanguages({ language, languages, strings }: Setup): string {
  const chosen = chooseLanguage([link.get("lang")], languages) ?? language;
  const menu = element<HTMLSelectElement>("language");
  for (const value of languages) {
    const name = new Intl.DisplayNames(value, { type: "language" }).of(value) ?? value;
    const text = name.charAt(0).toLocaleUpperCase(value) + name.slice(1);
    menu.append(create("option", { value, text, lang: value, selected: value === chosen }));
  }
  menu.hidden = languages.length < 2;
  menu.addEventListener("change", () => {
    setWording(menu.value);
    link.set("lang", menu.value);
    history.replaceState(null, "", `?${link}`);
  });
  setWording(chosen, [strings]);
  return chosen;
}

async function start(host: Host): Promise<void> {
  const leaveFullScreen = offerFullScreen(host);
  const retry = { label: "retry", run: () => location.reload() } as const;

  function fail(reason: Failure): void {
    failure = reason;
    // A drawing that is in stays in, and one that is waiting to be sent is not given up.
    if (answer?.status !== "submitted" && !answer?.submitting) {
      if (answer && reason !== "closed") answer.skip(reason);
      else host.report({ status: "skipped", reason: earlySkip ?? reason });
    }
    tool?.pause();
    leaveFullScreen();
    showEnding(`${reason}_title`, FAREWELL, reason === "unavailable" ? retry : undefined);
  }

  function resume(): void {
    if (answer?.skipped) answer.change(answer.work);
    if (tool) tool.resume();
    else location.reload();
  }

  /** Shows the closing card that the answer calls for, if any. */
  function showOutcome({ status, skipped, submitting }: Answer): boolean {
    const back = { label: status === "submitted" ? "change" : "resume", run: resume } as const;
    if (status === "unsent") showEnding("unsent_title", "unsent_text");
    else if (submitting) showEnding("sending_title", "sending_text");
    else if (status === "skipped") showEnding("skipped_title", FAREWELL, back);
    else if (status !== "submitted") return false;
    else showEnding(skipped ? "submitted_earlier_title" : "submitted_title", FAREWELL, back);
    tool?.pause();
    leaveFullScreen();
    return true;
  }

  function follow(current: Answer): void {
    current.onChange = () => {
      if (failure === "closed") host.report({ status: "skipped", reason: failure });
      if (failure) return;
      say(element("saving"), current.offline ? "offline" : current.unsaved ? "saving" : "saved");
      showOutcome(current);
    };
    current.onRefusal = ({ status, details }) => {
      // With 401 the respondent was deleted, and a reload would store their id again.
      if (status === 401 || details.reason === "closed") return fail("closed");
      if (!current.submitting) return;
      tool?.resume();
      if (details.pieces) tool?.showRefused(details.pieces.slice(1).flat());
      else showNotice("refused");
    };
    addEventListener("online", () => void current.flush());
    addEventListener("pagehide", () => void current.flush());
  }

  onClick("skip", () => {
    void ask("skip-reasons").then((choice) => {
      if (choice !== "skip") return;
      const reason = new FormData(element<HTMLFormElement>("skip-form")).get("reason") as string;
      if (answer) return answer.skip(reason);
      earlySkip = reason;
      host.report({ status: "skipped", reason });
      showEnding("skipped_title", FAREWELL, retry);
    });
  });

  try {
    // The map downloads while the visit starts. If it fails, that is handled where it is awaited.
    const toolModule = import("./tool");
    toolModule.catch(() => undefined);
    const setup = await api.setup();
    const language = offerLanguages(setup);
    if (surveyOrigin && !isAllowed(surveyOrigin, [location.origin, ...setup.allowed_origins])) {
      return fail("unavailable");
    }
    const visit = await api.visit({
      id: link.get("id"),
      signature: link.get("signature"),
      arm: link.get("arm"),
      preview: link.get("preview") === "1",
      device: device(),
      token: (host.saved as Saved | null | undefined)?.token,
    });
    setWording(language, [visit.arm.strings, setup.strings]);
    element("preview").hidden = !visit.preview;
    answer = new Answer(api, host, visit);
    follow(answer);
    if (earlySkip) answer.skip(earlySkip);

    const shading = visit.arm.overlay ? await api.overlay() : undefined;
    const { openTool } = await toolModule;
    tool = (await openTool({ api, answer, setup, shading, zoom: visit.arm.zoom })) ?? undefined;
    if (!tool) return fail("no_webgl");
    // A map that failed last time, and loads now, was not the respondent's choice to skip.
    if (answer.failedEarlier) answer.change(answer.work);
    if (!showOutcome(answer)) tool.resume();
  } catch (error) {
    console.error(error);
    fail(error instanceof Refusal && error.details.reason === "closed" ? "closed" : "unavailable");
  }
}

setWording(chooseLanguage([link.get("lang")], ["en", "es"]) ?? "en");
say(element("paint-help"), touchScreen ? "paint_help_touch" : "paint_help_mouse");
showStep("loading");
if (surveyOrigin) void surveyHost(surveyOrigin).then(start);
else void start(standaloneHost(`vicinage ${study} ${link.get("id") ?? ""}`));
