"""The Celery app and its tasks."""

from vicinage.jobs import broker
from vicinage.jobs.execution import assist_job, run_job

app = broker.new_celery()
app.conf.update(
    # With these two, a worker takes a message only when it has a free slot.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    # In KiB. A process that a large job left swollen is replaced.
    worker_max_memory_per_child=1536 * 1024,
)
app.task(name=broker.RUN_TASK)(run_job)
app.task(name=broker.ASSIST_TASK)(assist_job)
