import { count } from "../ui/format";
import { Badge, Loaded, Notice } from "../ui/states";
import { useWorkers, type JobBrief } from "./queries";

const QUEUES: Record<JobBrief["queue"], string> = { short: "Quick jobs", long: "Long jobs" };

export function Workers() {
  return (
    <Loaded query={useWorkers()}>
      {({ broker_up, workers, queues }) => (
        <>
          {!broker_up && <Stalled cause="The queue cannot be reached" />}
          <div className="columns">
            {queues.map((queue) => {
              const own = workers.filter((worker) => worker.queue === queue.name);
              const slots = own.reduce((sum, worker) => sum + worker.slots, 0);
              return (
                <div key={queue.name} className="card queue">
                  <strong>{QUEUES[queue.name]}</strong>
                  <span className="muted">
                    {queue.running} running, {queue.queued} waiting
                  </span>
                  <Badge tone={slots ? "good" : "bad"}>
                    {slots ? `${count(own.length, "worker")}, ${slots} at a time` : "No worker"}
                  </Badge>
                </div>
              );
            })}
          </div>
        </>
      )}
    </Loaded>
  );
}

/** Why a queued job has not started. */
export function Waiting({ job }: { job: JobBrief }) {
  const state = useWorkers().data;
  if (state && !state.workers.some((worker) => worker.queue === job.queue)) {
    return <Stalled cause="No worker is running" />;
  }
  const queue = state?.queues.find((one) => one.name === job.queue);
  return (
    <p className="muted">
      Waiting for a free worker{queue && `: ${queue.running} running, ${queue.queued} in the queue`}
      .
    </p>
  );
}

function Stalled({ cause }: { cause: string }) {
  return (
    <Notice tone="warning" title={cause}>
      Waiting jobs are kept, and start when it is back. If this lasts, ask whoever runs the server
      to restart it.
    </Notice>
  );
}
