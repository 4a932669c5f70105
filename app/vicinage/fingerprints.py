"""Hashes of data, by which a rerun can tell whether its inputs changed."""

import hashlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Content = NDArray[np.generic] | pd.DataFrame


def fingerprint(*contents: Content) -> str:
    """The order of a table's columns does not matter."""
    sha256 = hashlib.sha256()
    for content in contents:
        if isinstance(content, pd.DataFrame):
            names = sorted(content.columns)
            sha256.update(repr(names).encode())
            content = pd.util.hash_pandas_object(content[names], index=False).to_numpy()
        sha256.update(np.ascontiguousarray(content).view(np.uint8).data)
    return sha256.hexdigest()
