/** One respondent's answer: kept in the browser at once, and sent until the server has it. */
import type { Bounds } from "../../map/tiles";
import { Refusal, type Api, type Home, type Visit } from "./api";
import type { Host, Status } from "./host";

export interface Work {
  home: Home | null;
  blocks: number[];
  /** Around the painted blocks, to reopen the map there. */
  bounds?: Bounds;
}

type Unsent =
  { kind: "draft" } | { kind: "submit"; key: string } | { kind: "skip"; reason: string };

export interface Saved {
  token: string;
  revision: number;
  seconds: number;
  work: Work;
  /** In the order in which it must reach the server. */
  outbox: Unsent[];
}

type Server = Pick<Api, "draft" | "submit" | "skip">;

const DRAFT_DELAY_MS = 400;
const RETRY_MS = [1000, 2000, 4000, 8000];
/** Leaving the page ends the retries, so Next waits out a short outage. */
const PATIENCE_MS = 2500;

export class Answer {
  work: Work;
  /** True while the last attempt to reach the server failed. */
  offline = false;
  onChange: () => void = () => undefined;
  onRefusal: (refusal: Refusal) => void = () => undefined;

  private outbox: Unsent[] = [];
  private revision: number;
  private submittedBlocks: number | null;
  private settled: "drawing" | "submitted" | "skipped";
  private reason: string | null;
  private readonly earlierSeconds: number;
  private sending = false;
  private failures = 0;
  private sentAt = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly server: Server,
    private readonly host: Host,
    private readonly visit: Visit,
  ) {
    const saved = host.saved as Saved | null | undefined;
    const own = saved?.token === visit.token ? saved : undefined;
    this.earlierSeconds = own?.seconds ?? 0;
    this.submittedBlocks = visit.submitted_blocks;
    this.reason = visit.skip_reason;
    const unfinished = visit.status === "submitted" && visit.unsubmitted_changes;
    this.settled = visit.status === "started" || unfinished ? "drawing" : visit.status;
    // Another copy of the page may have gone further, and then the server's version stands.
    const current = own && own.revision >= visit.revision ? own : undefined;
    this.work = current?.work ?? { home: visit.home, blocks: visit.blocks };
    this.revision = current?.revision ?? visit.revision;
    this.outbox = current?.outbox ?? [];
    this.publish();
    void this.flush();
  }

  get status(): Status {
    const last = this.outbox.at(-1);
    if (last?.kind === "submit") {
      const waited = performance.now() - this.sentAt > PATIENCE_MS;
      return this.offline && waited ? "unsent" : "drawing";
    }
    const status = last ? (last.kind === "skip" ? "skipped" : "drawing") : this.settled;
    if (status === "skipped" && this.submittedBlocks !== null) return "submitted";
    return status === "drawing" && !this.work.home ? "opened" : status;
  }

  get submitting(): boolean {
    return this.outbox.at(-1)?.kind === "submit";
  }

  get skipped(): boolean {
    return (this.outbox.at(-1)?.kind ?? this.settled).startsWith("skip");
  }

  /** Whether the answer stands as skipped only because the map would not load. */
  get failedEarlier(): boolean {
    return this.status === "skipped" && ["no_webgl", "unavailable"].includes(this.skipReason ?? "");
  }

  get unsaved(): boolean {
    return this.outbox.length > 0;
  }

  change(work: Work): void {
    this.work = work;
    this.revision += 1;
    this.outbox = [{ kind: "draft" }];
    this.publish();
    if (!this.offline) this.flushIn(DRAFT_DELAY_MS);
  }

  submit(): void {
    // randomUUID would need https, which a study on a local network may lack.
    this.send([{ kind: "submit", key: crypto.getRandomValues(new Uint32Array(4)).join("-") }]);
  }

  skip(reason: string): void {
    const drafts = this.outbox.filter(({ kind }) => kind === "draft");
    if (reason === "privacy") this.work = { home: null, blocks: [] };
    this.send([...(reason === "privacy" ? [] : drafts), { kind: "skip", reason }]);
  }

  /** Sends what is waiting, one request at a time. */
  async flush(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    for (let item = this.outbox[0]; item; item = this.outbox[0]) {
      try {
        await this.deliver(item);
      } catch (error) {
        if (!(error instanceof Refusal)) {
          this.offline = true;
          this.flushIn(RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)]);
          this.publish();
          break;
        }
        if (item.kind === "skip") this.settle("skipped", item.reason);
        else this.settle("drawing");
        this.onRefusal(error);
      }
      this.offline = false;
      this.failures = 0;
      this.outbox = this.outbox.filter((waiting) => waiting !== item);
      this.publish();
    }
    this.sending = false;
  }

  private async deliver(item: Unsent): Promise<void> {
    const { seconds } = this;
    const drawing = { home: this.work.home?.block ?? null, blocks: this.work.blocks, seconds };
    let reply: { revision: number };
    if (item.kind === "draft") {
      const draft = await this.server.draft({ ...drawing, revision: this.revision });
      if (!draft.saved) {
        // Another copy saved since, but the respondent is working in this one.
        this.revision = Math.max(this.revision, draft.revision + 1);
        if (this.outbox[0] === item) this.outbox[0] = { kind: "draft" };
      }
      this.settle("drawing");
      reply = draft;
    } else if (item.kind === "submit") {
      const receipt = await this.server.submit({ ...drawing, key: item.key });
      this.submittedBlocks = receipt.blocks;
      this.settle("submitted");
      reply = receipt;
    } else {
      reply = await this.server.skip({ reason: item.reason, seconds });
      this.settle("skipped", item.reason);
    }
    this.revision = Math.max(this.revision, reply.revision);
  }

  private get skipReason(): string | null {
    const last = this.outbox.at(-1);
    return last?.kind === "skip" ? last.reason : this.reason;
  }

  private get seconds(): number {
    return Math.round(this.earlierSeconds + performance.now() / 1000);
  }

  private settle(status: Answer["settled"], reason: string | null = null): void {
    this.settled = status;
    this.reason = reason;
  }

  private send(outbox: Unsent[]): void {
    this.outbox = outbox;
    this.sentAt = performance.now();
    this.publish();
    void this.flush();
  }

  private flushIn(delay?: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), delay);
  }

  private publish(): void {
    const { revision, seconds, work, outbox, status, visit } = this;
    this.host.save({ token: visit.token, revision, seconds, work, outbox } satisfies Saved);
    this.host.report({
      status,
      id: visit.drawing_id,
      arm: visit.arm.name,
      blocks: status === "submitted" ? (this.submittedBlocks ?? 0) : 0,
      reason: status === "skipped" ? this.skipReason : null,
    });
    this.onChange();
  }
}
