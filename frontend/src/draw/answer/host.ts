/** The page around the tool: a survey that runs our snippet, a bare frame, or a tab of its own. */

export type Status = "opened" | "drawing" | "submitted" | "skipped" | "unsent";

/** What the survey records. It never includes where the respondent lives. */
export interface Report {
  status: Status;
  id?: string;
  blocks?: number;
  arm?: string | null;
  reason?: string | null;
}

export interface Host {
  /** What `save` was last given, before a reload or Back. */
  saved: unknown;
  save(value: unknown): void;
  report(report: Report): void;
  /** Fills the window with the frame. Only the snippet can. */
  expand?(on: boolean): void;
}

/** Waits for the snippet's first call, and answers each later one to show that we are alive. */
export function surveyHost(origin: string): Promise<Host> {
  const post = (type: string, content: object = {}) =>
    parent.postMessage({ type: `vicinage:${type}`, ...content }, origin);
  let latest: Report | undefined;
  let lastCall = performance.now();

  return new Promise((resolve) => {
    addEventListener(
      "message",
      (event: MessageEvent<{ type?: string; saved?: unknown } | null>) => {
        if (event.origin !== origin || event.source !== parent) return;
        if (event.data?.type !== "vicinage:call") return;
        // After a long silence the snippet may have given up on us, so it is told again.
        if (latest && performance.now() - lastCall > 5000) post("report", { report: latest });
        else post("alive");
        lastCall = performance.now();
        resolve({
          saved: event.data.saved,
          save: (saved) => post("save", { saved }),
          report: (report) => post("report", { report: (latest = report) }),
          expand: (on) => post("expand", { on }),
        });
      },
    );
  });
}

/** Keeps work in this tab's own storage. Where that is blocked, a reload starts a new draft. */
export function standaloneHost(key: string): Host {
  function unlessBlocked<Result>(use: () => Result): Result | undefined {
    try {
      return use();
    } catch {
      return undefined;
    }
  }
  return {
    saved: unlessBlocked((): unknown => JSON.parse(sessionStorage.getItem(key) ?? "null")),
    save: (value) => unlessBlocked(() => sessionStorage.setItem(key, JSON.stringify(value))),
    report: () => undefined,
  };
}

/** Patterns are exact, or like `https://*.qualtrics.com` or `http://localhost:*`. */
export function isAllowed(origin: string, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    const expression = pattern
      .replaceAll(".", "\\.")
      .replace(/:\*$/, "(:\\d+)?")
      .replace("*", "[a-z0-9.-]+");
    return new RegExp(`^${expression}$`).test(origin);
  });
}
