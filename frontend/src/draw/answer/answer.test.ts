import { beforeEach, expect, test, vi } from "vitest";
import { Answer } from "./answer";
import { Refusal, type Api, type Visit } from "./api";
import type { Host } from "./host";

const HOME = { block: 7, lon: 0, lat: 0 };
const WORK = { home: HOME, blocks: [7, 8] };
const VISIT: Visit = {
  token: "token",
  drawing_id: "drawing",
  preview: false,
  status: "started",
  arm: { name: null, zoom: null, strings: {}, overlay: false },
  home: null,
  blocks: [],
  revision: 0,
  submitted_blocks: null,
  unsubmitted_changes: false,
  skip_reason: null,
};

function start(visit: Partial<Visit> = {}, saved?: unknown) {
  const server = {
    draft: vi.fn<Api["draft"]>().mockResolvedValue({ saved: true, revision: 1 }),
    submit: vi.fn<Api["submit"]>().mockResolvedValue({ revision: 2, blocks: 2 }),
    skip: vi.fn<Api["skip"]>().mockResolvedValue({ revision: 2 }),
  };
  const host: Host = { saved, save: (value) => (host.saved = value), report: () => undefined };
  return { server, host, answer: new Answer(server, host, { ...VISIT, ...visit }) };
}

const wait = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);

beforeEach(() => void vi.useFakeTimers());

test("a page that nobody touches sends nothing", async () => {
  const { server } = start({ ...WORK, revision: 3 });
  await wait(600);
  for (const call of Object.values(server)) expect(call).not.toHaveBeenCalled();
});

test("a submission is sent again under the same key until it arrives", async () => {
  const { server, answer } = start(WORK);
  for (let outage = 0; outage < 3; outage++) {
    server.submit.mockRejectedValueOnce(new TypeError("Failed to fetch"));
  }
  answer.submit();
  await wait(1);
  expect(answer.status).toBe("drawing");
  await wait(2);
  expect(answer.status).toBe("unsent");
  await wait(4);
  expect(answer.status).toBe("submitted");
  const [first, second] = server.submit.mock.calls.map(([body]) => (body as { key: string }).key);
  expect(second).toBe(first);
});

test("a refused submission is not sent again", async () => {
  const { server, answer } = start(WORK);
  server.submit.mockRejectedValue(new Refusal(422, {}));
  answer.submit();
  await wait(60);
  expect(server.submit).toHaveBeenCalledOnce();
  expect(answer.status).toBe("drawing");
});

test("unsent work outlives a reload, unless the server has newer work or the visit is new", () => {
  const { host, answer } = start();
  answer.change(WORK);
  expect(start({}, host.saved).answer.work).toEqual(WORK);
  expect(start({ home: HOME, blocks: [7], revision: 5 }, host.saved).answer.work.blocks).toEqual([
    7,
  ]);
  expect(start({ token: "another" }, host.saved).answer.work.home).toBeNull();
});

test("the copy being worked in overtakes one that saved earlier", async () => {
  const { server, answer } = start();
  server.draft.mockResolvedValueOnce({ saved: false, revision: 9 });
  answer.change(WORK);
  await wait(1);
  expect(server.draft).toHaveBeenLastCalledWith(expect.objectContaining({ revision: 10 }));
});

test("skipping for privacy neither sends nor keeps the home", async () => {
  const { server, host, answer } = start();
  answer.change(WORK);
  answer.skip("privacy");
  await wait(1);
  expect(server.draft).not.toHaveBeenCalled();
  expect(host.saved).toMatchObject({ work: { home: null, blocks: [] } });
});
