"""Turns block attributes into the shading that an arm shows. Only classes leave the server."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput
from vicinage.studies.design import Overlay
from vicinage.studies.respondent_schemas import LegendEntry, Shading

Classes = NDArray[np.int64]
"""Each block's legend entry, or -1 where it has no data."""

# Hues of the Okabe-Ito palette, which stay distinct with color blindness; light, then full.
_RACE_COLORS = {
    "white": ("#aad9f4", "#0072b2"),
    "black": ("#8fd4c1", "#009e73"),
    "hispanic": ("#f5d999", "#e69f00"),
    "asian": ("#ebc9dc", "#cc79a7"),
}
_PARTY_LEGEND = [
    LegendEntry(key="legend_republican_most", label="Over 70% Republican", color="#ca0020"),
    LegendEntry(key="legend_republican_majority", label="55% to 70% Republican", color="#f4a582"),
    LegendEntry(key="legend_even", label="About even", color="#d9d9d9"),
    LegendEntry(key="legend_democratic_majority", label="55% to 70% Democratic", color="#92c5de"),
    LegendEntry(key="legend_democratic_most", label="Over 70% Democratic", color="#0571b0"),
]
_RAMP = ["#ffffcc", "#c7e9b4", "#7fcdbb", "#41b6c4", "#1d91c0", "#225ea8", "#0c2c84"]
_CATEGORY_COLORS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"]
_SYMBOLS = np.frombuffer(b"0123456789abcdefghijklmnopqrstuvwxyz.", dtype=np.uint8)


def shade(overlay: Overlay, attributes: pd.DataFrame) -> Shading:
    if overlay.attribute is not None:
        title = overlay.attribute.replace("_", " ").capitalize()
        values = _columns(attributes, [overlay.attribute])[overlay.attribute]
        numeric = pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
        legend, classes = _by_range(values, overlay.breaks) if numeric else _by_category(values)
    elif overlay.kind == "race":
        title, (legend, classes) = "Residents' race", _by_race(attributes)
    else:
        title, (legend, classes) = "Party", _by_party(attributes)

    if overlay.labels is not None:
        if len(overlay.labels) != len(legend):
            raise InvalidInput(
                f"The overlay has {len(legend)} classes but {len(overlay.labels)} labels."
                f" Give one for each of: {'; '.join(entry.label for entry in legend)}."
            )
        legend = [
            LegendEntry(label=label, key=None, color=entry.color)
            for label, entry in zip(overlay.labels, legend, strict=True)
        ]
    return Shading(
        title=overlay.title or title,
        title_key=None if overlay.title or overlay.attribute else f"overlay_{overlay.kind}",
        legend=legend,
        classes=_SYMBOLS[classes].tobytes().decode(),
    )


def _columns(attributes: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if missing := [name for name in names if name not in attributes]:
        raise InvalidInput(
            f"The overlay needs the block attribute {', '.join(missing)}. Add it to the geography"
            f" with `vicinage geography add`, or choose from: {', '.join(attributes.columns)}."
        )
    return attributes[names]


def _by_race(attributes: pd.DataFrame) -> tuple[list[LegendEntry], Classes]:
    groups = [group for group in _RACE_COLORS if group in attributes] or list(_RACE_COLORS)
    counts = _columns(attributes, ["population", *groups]).to_numpy(dtype=float)
    people, largest = counts[:, 0], counts[:, 1:].max(axis=1)
    legend = [
        LegendEntry(key=f"legend_{group}_{level}", label=f"{share} {group.title()}", color=color)
        for group in groups
        for level, share, color in zip(
            ("majority", "most"), ("50% to 80%", "Over 80%"), _RACE_COLORS[group], strict=True
        )
    ]
    legend.append(LegendEntry(key="legend_mixed", label="No majority", color="#d9d9d9"))
    majority = 2 * counts[:, 1:].argmax(axis=1) + (largest > 0.8 * people)
    return legend, np.select([people <= 0, largest > people / 2], [-1, majority], len(legend) - 1)


def _by_party(attributes: pd.DataFrame) -> tuple[list[LegendEntry], Classes]:
    votes = _columns(attributes, ["democratic", "republican"])
    share = (votes["democratic"] / votes.sum(axis=1)).to_numpy(dtype=float)
    return _PARTY_LEGEND, np.where(np.isnan(share), -1, np.digitize(share, [0.3, 0.45, 0.55, 0.7]))


def _by_range(values: pd.Series, breaks: list[float] | None) -> tuple[list[LegendEntry], Classes]:
    numbers = values.to_numpy(dtype=float, na_value=np.nan)
    known = numbers[np.isfinite(numbers)]
    if breaks is None:
        quintiles = np.quantile(known, [0.2, 0.4, 0.6, 0.8]) if len(known) else known
        rounded = {float(f"{quintile:.2g}") for quintile in quintiles}
        breaks = sorted(edge for edge in rounded if known.min() < edge <= known.max())
    if not breaks:
        raise InvalidInput(f"{values.name} varies too little to have quintiles. Give `breaks`.")
    percent = str(values.name).endswith("_share")
    edges = [f"{100 * edge:g}%" if percent else f"{edge:,.10g}" for edge in breaks]
    labels = [f"< {edges[0]}", *map(" – ".join, pairwise(edges)), f"≥ {edges[-1]}"]
    steps = np.linspace(0, len(_RAMP) - 1, len(labels)).round().astype(int)
    legend = [
        LegendEntry(label=label, key=None, color=_RAMP[step])
        for label, step in zip(labels, steps, strict=True)
    ]
    return legend, np.where(np.isfinite(numbers), np.digitize(numbers, breaks), -1)


def _by_category(values: pd.Series) -> tuple[list[LegendEntry], Classes]:
    classes, levels = pd.factorize(values.map({True: "Yes", False: "No"}.get).fillna(values), True)
    if len(levels) > len(_CATEGORY_COLORS):
        raise InvalidInput(
            f"{values.name} has {len(levels)} categories, and a legend can tell"
            f" {len(_CATEGORY_COLORS)} apart. Group them in a new column."
        )
    legend = [
        LegendEntry(label=str(level), key=None, color=color)
        for level, color in zip(levels, _CATEGORY_COLORS, strict=False)
    ]
    return legend, classes.astype(np.int64)
