"""NUTS, by nutpie. Draws come back as plain arrays, which are the same under PyMC 5 and 6."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import nutpie
import pyarrow as pa
from numpy.typing import NDArray
from nutpie.sample import CompiledModel
from threadpoolctl import threadpool_limits

from vicinage.progress import Progress, silent

if TYPE_CHECKING:
    import pymc as pm

_POLL_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class Trace:
    draws: Mapping[str, NDArray[np.float64]]
    """By variable, with the axes chain, draw and the variable's own."""
    divergences: int
    """After warm-up."""


def sample(
    model: "pm.Model | CompiledModel",
    *,
    draws: int,
    tune: int,
    chains: int,
    seed: int,
    target_accept: float = 0.8,
    progress: Progress = silent,
    **options: object,
) -> Trace:
    """Sample a PyMC model, or a density that nutpie has compiled. `draws` are for each chain."""
    if not isinstance(model, CompiledModel):
        progress(0, "Compiling the model")
        model = nutpie.compile_pymc_model(model)
    # Each chain has a thread of its own, and more inside each would only compete.
    with threadpool_limits(1):
        sampler = nutpie.sample(
            model,
            draws=draws,
            tune=tune,
            chains=chains,
            seed=seed,
            target_accept=target_accept,
            blocking=False,
            progress_bar=False,
            return_raw_trace=True,
            **options,
        )
        try:
            share, next_count = 0.0, time.monotonic() + 1
            while True:
                progress(share, "Sampling")
                with suppress(TimeoutError):
                    values, statistics = sampler.wait(timeout=_POLL_SECONDS).get_arrow_trace()
                    break
                if (now := time.monotonic()) > next_count:
                    counted = sum(c.num_rows for c in sampler.inspect().get_arrow_trace()[1])
                    share = counted / (chains * (tune + draws))
                    # Counting copies the trace, so a large one is counted less often.
                    next_count = now + max(1, 50 * (time.monotonic() - now))
        except BaseException:
            sampler.cancel()
            raise
    values, statistics = (
        [pa.record_batch(chain).slice(tune) for chain in part] for part in (values, statistics)
    )
    return Trace(
        {
            name: np.stack([_variable(chain, name) for chain in values])
            for name in values[0].column_names
        },
        sum(int(_variable(chain, "diverging").sum()) for chain in statistics),
    )


def _variable(chain: pa.RecordBatch, name: str) -> NDArray[np.float64]:
    shape = (chain.schema.field(name).metadata or {}).get(b"shape", b"").split(b",")
    column = chain.column(name)
    flat = column.flatten() if pa.types.is_nested(column.type) else column
    values = np.asarray(flat.to_numpy(zero_copy_only=False), np.float64)
    return values.reshape(len(column), *(int(size) for size in shape if size))
