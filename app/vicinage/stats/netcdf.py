"""Posterior draws as a netCDF file that every version of ArviZ reads."""

import io
from collections.abc import Mapping, Sequence

import h5netcdf
import h5py
import numpy as np
from numpy.typing import NDArray


def posterior_netcdf(
    draws: Mapping[str, NDArray[np.floating]],
    dims: Mapping[str, Sequence[str]],
    coords: Mapping[str, Sequence[str]],
) -> bytes:
    """Each array has the axes chain and draw, then its `dims`, whose labels are in `coords`."""
    chains, length = next(iter(draws.values())).shape[:2]
    buffer = io.BytesIO()
    with h5netcdf.File(buffer, "w") as file:
        posterior = file.create_group("posterior")
        posterior.attrs["inference_library"] = "vicinage"
        for name, size in (("chain", chains), ("draw", length)):
            posterior.dimensions[name] = size
            posterior.create_variable(name, (name,), data=np.arange(size))
        for name, labels in coords.items():
            posterior.dimensions[name] = len(labels)
            texts = np.array([str(label) for label in labels], dtype=object)
            posterior.create_variable(name, (name,), h5py.string_dtype(), data=texts)
        for name, values in draws.items():
            posterior.create_variable(name, ("chain", "draw", *dims.get(name, ())), data=values)
    return buffer.getvalue()
