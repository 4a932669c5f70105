/** The respondent's side of the HTTP API. A block is its index in the geography. */
import type { Geography } from "../../map/tiles";

export type Strings = Record<string, Record<string, string>>;

export interface Setup {
  state: "draft" | "open" | "closed";
  geography: Geography;
  language: string;
  languages: string[];
  strings: Strings;
  allowed_origins: string[];
  address_search: boolean;
  map_style: string | null;
  max_blocks: number;
}

export interface Position {
  lon: number;
  lat: number;
}

/** The position is the block's own, not the respondent's. */
export interface Home extends Position {
  block: number;
}

export interface Candidate extends Position {
  label: string;
}

export interface Visit {
  token: string;
  drawing_id: string;
  preview: boolean;
  status: "started" | "submitted" | "skipped";
  arm: { name: string | null; zoom: number | null; strings: Strings; overlay: boolean };
  home: Home | null;
  blocks: number[];
  revision: number;
  submitted_blocks: number | null;
  unsubmitted_changes: boolean;
  skip_reason: string | null;
}

export interface Shading {
  title: string;
  title_key: string | null;
  legend: { label: string; key: string | null; color: string }[];
  /** For each block, its legend entry in base 36, or "." for no data. */
  classes: string;
}

interface Details {
  reason?: string;
  pieces?: number[][];
}

/** The server understood and said no, so sending the same again would not help. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly details: Details,
  ) {
    super(`Refused with status ${status}`);
  }
}

const TIMEOUT_MS = 12_000;
/** Browsers finish a request after the page has gone only if it is under 64 KB. */
const KEEPALIVE_LIMIT = 30_000;

export class Api {
  private token?: string;

  constructor(private readonly study: string) {}

  setup = () => this.call<Setup>("GET", "");
  overlay = () => this.call<Shading>("GET", "/overlay");
  locate = (position: Position) => this.call<Home>("POST", "/locate", position);
  address = (text: string) => this.call<{ candidates: Candidate[] }>("POST", "/address", { text });
  draft = (draft: object) =>
    this.call<{ saved: boolean; revision: number }>("PUT", "/draft", draft);
  submit = (drawing: object) =>
    this.call<{ revision: number; blocks: number }>("POST", "/submissions", drawing);
  skip = (skip: object) => this.call<{ revision: number }>("POST", "/skip", skip);

  /** Resumes if `arrival` holds a valid token, and starts anew otherwise. */
  async visit(arrival: object): Promise<Visit> {
    const visit = await this.call<Visit>("POST", "/visits", arrival);
    this.token = visit.token;
    return visit;
  }

  private async call<Reply>(method: string, path: string, content?: object): Promise<Reply> {
    const body = content && JSON.stringify(content);
    const response = await fetch(`/api/v1/draw/${this.study}${path}`, {
      method,
      body,
      headers: {
        "Content-Type": "application/json",
        ...(this.token && { Authorization: `Bearer ${this.token}` }),
      },
      credentials: "omit",
      keepalive: body !== undefined && body.length < KEEPALIVE_LIMIT,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return (await response.json()) as Reply;
    if (response.status >= 500 || [408, 429].includes(response.status)) {
      throw new Error(`The server is busy or down (status ${response.status})`);
    }
    const { error } = (await response.json()) as { error?: { details?: Details } };
    throw new Refusal(response.status, error?.details ?? {});
  }
}
