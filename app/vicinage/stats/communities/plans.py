"""What district plans do to communities, and to residents' own neighborhoods."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import Indices
from vicinage.stats.communities.tallies import membership

Numbers = NDArray[np.float64]

EVERYONE = "All"
RACES = ("White", "Black", "Hispanic", "Other")


@dataclass(frozen=True, eq=False)
class Plan:
    name: str
    districts: list[str]
    assignment: Indices
    """For each block, its position in `districts`, or -1 where the plan does not reach."""

    @classmethod
    def from_labels(cls, name: str, labels: "pd.Series[str]") -> "Plan":
        """From each block's district. Numbered districts come in the order of their numbers."""
        districts = sorted(labels.dropna().unique(), key=lambda label: (len(label), label))
        return cls(name, districts, pd.Index(districts).get_indexer(labels).astype(np.int32))


@dataclass(frozen=True, eq=False)
class Retention:
    """For residents of `homes`, the share of their neighborhood's people in their own district."""

    homes: Indices
    groups: list[str]
    weights: Numbers
    """Homes × groups: how many residents each entry stands for."""
    shares: Numbers
    """Homes × groups × plans."""


def people_of(blockmap: BlockMap) -> Numbers:
    """Each block's population or, where the geography has none, 1."""
    return np.asarray(blockmap.attributes.get("population", np.ones(len(blockmap))), np.float64)


def race_shares(blockmap: BlockMap, homes: Indices) -> Numbers:
    """Homes × RACES, from the blocks' counts. All 0 where nobody was counted by race."""
    columns = ["population", *(race.lower() for race in RACES[:-1])]
    if not set(columns) <= set(blockmap.attributes):
        return np.zeros((len(homes), len(RACES)))
    total, *named = blockmap.attributes[columns].to_numpy(np.float64)[homes].T
    counts = np.column_stack([*named, np.maximum(total - sum(named), 0)])
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12))


def race_indicators(races: "pd.Series[str]") -> Numbers:
    """Residents × RACES. Any other answer is Other, and no answer is in no group."""
    given = races.astype("str").str.casefold()
    named = np.column_stack([given == race.casefold() for race in RACES[:-1]])
    return np.column_stack([named, given.notna().to_numpy() & ~named.any(axis=1)]).astype(
        np.float64
    )


def people_by_district(
    communities: Drawings, plan: Plan, people: Numbers
) -> "sparse.csr_array[np.float64]":
    """Communities × districts. A district that holds none of a community's people has no entry."""
    blocks = np.flatnonzero((plan.assignment >= 0) & (people > 0))
    shape = (len(people), len(plan.districts))
    districts = sparse.csr_array((people[blocks], (blocks, plan.assignment[blocks])), shape=shape)
    return sparse.csr_array(membership(communities, len(people)) @ districts)


def splits(communities: Drawings, plan: Plan, people: Numbers) -> pd.DataFrame:
    """A row for each community that has people within the plan."""
    parts = people_by_district(communities, plan, people)
    totals: Numbers = parts.sum(axis=1)
    largest = parts.max(axis=1).toarray().ravel()
    table = communities.respondents.assign(
        people=totals,
        parts=np.diff(parts.indptr),
        largest_district=np.array(plan.districts)[np.ravel(parts.argmax(axis=1))],
        largest_share=largest / np.maximum(totals, 1e-12),
    )
    table.insert(0, "plan", plan.name)
    return table[totals > 0]


def own_share(own: Numbers, reached: Numbers) -> Numbers:
    """A neighborhood with no counted people is kept whole: no district line divides anyone."""
    return np.divide(own, reached, out=np.ones_like(own), where=reached > 0)


def drawn_retention(drawings: Drawings, blockmap: BlockMap, plans: Sequence[Plan]) -> Retention:
    """Respondents are grouped by their `race` or, lacking that trait, by their block's people."""
    people, shares = people_of(blockmap), []
    for plan in plans:
        parts = people_by_district(drawings, plan, people)
        own = parts[np.arange(len(drawings)), np.maximum(plan.assignment[drawings.homes], 0)]
        shares.append(own_share(np.ravel(own), parts.sum(axis=1)))
    if "race" in drawings.respondents:
        races = race_indicators(drawings.respondents["race"])
    else:
        races = race_shares(blockmap, drawings.homes)
    weights = np.column_stack([np.ones(len(drawings)), races])
    by_group = np.column_stack(shares)[:, None, :].repeat(weights.shape[1], axis=1)
    return Retention(drawings.homes, [EVERYONE, *RACES], weights, by_group)


def _district_totals(plan: Plan, homes: Indices, values: Numbers) -> Numbers:
    """A row for all districts together, and then one for each."""
    district, totals = plan.assignment[homes], np.zeros((len(plan.districts), values.shape[1]))
    np.add.at(totals, district[district >= 0], values[district >= 0])
    return np.vstack([totals.sum(axis=0), totals])


def retention_table(
    retention: Retention, plans: Sequence[Plan], fewest: int | None
) -> pd.DataFrame:
    """The mean share for each plan, district and group, and for all districts together.

    `fewest` marks the residents as respondents: means get a standard error, and those that rest on
    fewer people have no row. Counts are rounded, or subtracting them would bring that row back.
    """
    tables = []
    for position, plan in enumerate(plans):
        total = partial(_district_totals, plan, retention.homes)
        weights, shares = retention.weights, retention.shares[:, :, position]
        with np.errstate(invalid="ignore", divide="ignore"):
            residents = total(weights)
            mean = total(weights * shares) / residents
            columns, shown = {"residents": residents, "share": mean}, residents > 0
            if fewest:
                effective = residents**2 / total(weights**2)
                variance = np.maximum(total(weights * shares**2) / residents - mean**2, 0)
                columns["standard_error"] = np.sqrt(variance / (effective - 1))
                columns["residents"] = np.round(residents / fewest) * fewest
                shown = np.fmin(residents, effective) >= fewest - 1e-9
        index = pd.MultiIndex.from_product(
            [[plan.name], [EVERYONE, *plan.districts], retention.groups],
            names=["plan", "district", "group"],
        )
        table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)
        tables.append(table[shown.ravel()].reset_index())
    return pd.concat(tables, ignore_index=True)


def side_by_side(
    plans: Sequence[Plan], split: pd.DataFrame, retained: pd.DataFrame, people: Numbers
) -> pd.DataFrame:
    """A row for each plan."""
    names = pd.Index([plan.name for plan in plans], name="plan")
    groups = split.assign(cut=split["parts"] > 1).groupby("plan")
    overall = retained[retained["district"] == EVERYONE]
    kept = overall.pivot(index="plan", columns="group", values="share")
    table = pd.DataFrame(
        {
            "districts": [len(plan.districts) for plan in plans],
            "people_covered": [people[plan.assignment >= 0].sum() / people.sum() for plan in plans],
            "communities": groups.size().reindex(names, fill_value=0),
            "split": groups["cut"].sum().reindex(names, fill_value=0),
            "split_share": groups["cut"].mean(),
            "mean_parts": groups["parts"].mean(),
            "mean_largest_share": groups["largest_share"].mean(),
            **{
                f"kept_{group.lower()}": kept[group]
                for group in (EVERYONE, *RACES)
                if group in kept
            },
        },
        index=names,
    )
    return table.reset_index()
