"""A survey, population tables and facts about areas, as the estimates need them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from vicinage.stats.voting.labels import label_key, respell, spellings


@dataclass(frozen=True)
class CountTable:
    """People by area and by some of the variables. Rows with the same labels add up."""

    name: str
    labels: pd.DataFrame
    counts: pd.Series
    unused: Sequence[str] = ()
    """The file's other columns, which are summed over."""


@dataclass(frozen=True)
class Survey:
    """One row for each respondent. `outcome` and `turnout` are 1, 0 or a gap."""

    labels: pd.DataFrame
    weights: pd.Series
    outcome: pd.Series | None = None
    turnout: pd.Series | None = None
    counted_as_no: Sequence[str] = ()
    """The answers that fell to the other side without being listed."""


@dataclass(frozen=True)
class Merger:
    """A coarser version of the variable `source`. Levels that are not listed stay as they are."""

    source: str
    levels: Mapping[str, str]

    def apply(self, labels: pd.Series) -> pd.Series:
        return respell(labels, {label_key(old): new for old, new in self.levels.items()})


@dataclass(frozen=True)
class Inputs:
    """Labels are text. `areas`, `results` and `votes` are indexed by area code."""

    area: str
    variables: Sequence[str]
    """The population's cells are every combination of their levels."""
    survey: Survey
    tables: Sequence[CountTable]
    group: str | None = None
    baselines: Mapping[str, str] = field(default_factory=dict)
    """Levels that the models compare the others with. The group's is the reference group."""
    mergers: Mapping[str, Merger] = field(default_factory=dict)
    areas: pd.DataFrame | None = None
    levels: Sequence[str] = ()
    """Columns of `areas` that gather them into larger ones."""
    results: pd.Series | None = None
    votes: pd.Series | None = None
    turnout_rates: Mapping[str, float] = field(default_factory=dict)
    group_targets: Mapping[str, float] = field(default_factory=dict)

    def labels_of(self, column: str) -> list[str]:
        """The levels of a variable or merger, or the area codes, as the population has them."""
        if merger := self.mergers.get(column):
            labels = merger.apply(pd.Series(self.labels_of(merger.source), dtype=object))
        else:
            labels = next(table.labels[column] for table in self.tables if column in table.labels)
        return sorted(spellings(labels.dropna().unique()).values())

    @property
    def used_results(self) -> pd.Series:
        """For each of the population's areas; a gap where there is none."""
        given = pd.Series(dtype=float) if self.results is None else self.results
        return given.reindex(self.labels_of(self.area))

    def harmonized(self) -> "Inputs":
        """With every label spelled as the first population table that has it spells it."""
        columns = [self.area, *self.variables, *self.mergers]
        spelling = {column: spellings(self.labels_of(column)) for column in columns}
        groups = spelling.get(self.group or "", {})

        def frame(labels: pd.DataFrame) -> pd.DataFrame:
            return labels.apply(lambda column: respell(column, spelling[str(column.name)]))

        def area(code: str) -> str:
            return spelling[self.area].get(label_key(code), code)

        def group(label: str) -> str:
            return groups.get(label_key(label), label)

        return replace(
            self,
            survey=replace(self.survey, labels=frame(self.survey.labels)),
            tables=[replace(table, labels=frame(table.labels)) for table in self.tables],
            baselines={
                name: spelling[name].get(label_key(level), level)
                for name, level in self.baselines.items()
            },
            areas=None if self.areas is None else self.areas.rename(index=area),
            results=None if self.results is None else self.results.rename(index=area),
            votes=None if self.votes is None else self.votes.rename(index=area),
            turnout_rates={group(label): rate for label, rate in self.turnout_rates.items()},
            group_targets={group(label): share for label, share in self.group_targets.items()},
        )
