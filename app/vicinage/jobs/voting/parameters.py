"""The parameters of `mrp_check`, `population`, `mrp` and `calibrate`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from vicinage.jobs.kind import Parameters
from vicinage.jobs.references import FileId, Where, column_of, seed_field

Label = Annotated[str, Field(min_length=1, max_length=200, coerce_numbers_to_str=True)]
Share = Annotated[float, Field(ge=0, le=1)]
SurveyColumn = Annotated[str, column_of("survey")]
AreaColumn = Annotated[str, column_of("areas")]
FormulaText = Annotated[str, Field(min_length=1, max_length=4000)]
Interval = Annotated[float, Field(ge=0.5, le=0.99)]


class Recode(Parameters):
    """New labels for a column's levels, in every file that has the column."""

    column: Label
    """The column whose labels change."""
    levels: dict[Label, Label] = Field(max_length=10_000)
    """Each old label, with its new one. Give several the same new label to merge them."""
    into: Label | None = None
    """Put the new labels in this column, to match a table that has only the coarser levels."""


class GroupValues(Parameters):
    """A share for each group, typed in or read from a file."""

    values: dict[Label, Share] = Field(default={}, max_length=1000)
    """Shares from 0 to 1, by group. They take the place of the file's."""
    file: FileId | None = None
    """A table with the group column, and one row for each group."""
    column: Annotated[str, column_of("file")] | None = None
    """The file's column of shares. An empty cell means that the group has none."""
    where: Where = Field(default={}, description="Keep only the file's rows with these values.")

    @model_validator(mode="after")
    def _file_has_column(self) -> Self:
        if (self.file is None) != (self.column is None):
            raise ValueError("Give `file` and `column` together.")
        return self


class PopulationParameters(Parameters):
    survey: FileId
    """The survey: one row for each respondent."""
    tables: list[FileId] = Field(min_length=1, max_length=20)
    """Counts of people by area and by some of the variables. Where their totals disagree, the
    earlier table wins."""
    area: SurveyColumn = "area"
    """The column of area codes, such as districts. It has this name in every file."""
    group: SurveyColumn | None = None
    """The column of the groups to compare, such as race. Without one, areas are estimated whole."""
    reference: Label | None = None
    """The group that the others are compared with. The largest, if left out."""
    demographics: list[SurveyColumn] = Field(default=[], max_length=12)
    """The other variables that the survey and the tables share. Presets cross the first with the
    group."""
    baselines: dict[Label, Label] = Field(default={}, max_length=12)
    """For any of those, the level that the models compare the others with. The most common level,
    if left out; or the lowest, if the levels are numbers."""
    count: Label = "count"
    """The tables' column of counts."""
    weight: SurveyColumn | None = None
    """The survey's weights, for raking and for the weighted means. The models are unweighted."""
    where: Where = Field(default={}, description="Keep only the respondents with these values.")
    leave_out: list[Label] = Field(default=[], max_length=10_000)
    """Area codes to drop from every file."""
    recode: list[Recode] = Field(default=[], max_length=50)
    """Changes of labels, made in order."""
    any_part_hispanic: SurveyColumn | None = None
    """A yes-or-no column. Respondents with a yes join the Hispanic group, whatever their race."""
    hispanic_group: Label = "Hispanic"
    """That group's label."""
    synthesis: FormulaText | None = Field(default=None, examples=["educ ~ race * age + female"])
    """Predicts a variable that the tables do not cross with the others, under the constraint that
    each area keeps its margin. Without it, the survey's joint distribution is raked."""
    areas: FileId | None = None
    """One row for each area: its result, its votes, and any predictors for the model."""
    areas_where: Where = Field(default={}, description="Leave out the areas without these values.")
    votes: AreaColumn | None = None
    """Each area's number of voters. Without it, estimates are for everyone in the tables."""
    turnout: SurveyColumn | None = None
    """Whether a respondent voted, as 1 or 0. The vote model then uses only those who did."""
    turnout_formula: FormulaText | None = Field(default=None, examples=["race * age + educ"])
    """The turnout model. By default every variable, with the group crossed with the first."""
    turnout_rates: GroupValues | None = None
    """Each group's turnout over all the areas, to calibrate the turnout model to."""

    @model_validator(mode="after")
    def _needs_are_met(self) -> Self:
        if not self.group and not self.demographics:
            raise ValueError("Give a `group`, or at least one of `demographics`.")
        needs = [
            ("areas_where", "areas"),
            ("votes", "areas"),
            ("turnout", "votes"),
            ("turnout_formula", "turnout"),
            ("turnout_rates", "votes"),
            ("turnout_rates", "group"),
            ("reference", "group"),
            ("any_part_hispanic", "group"),
        ]
        require(self, needs)
        return self


class ReportParameters(Parameters):
    group_targets: GroupValues | None = None
    """Each group's share over all the areas, from another source, for two-way calibration."""
    calibration: Literal["none", "one-way", "two-way"] | None = None
    """One-way meets each area's result, and two-way the group targets too. If left out, every
    target that is given is used."""
    interval: Interval = 0.8
    """The probability that each interval holds."""
    cohesion_threshold: float = Field(default=0.35, ge=0, le=0.5)
    """Areas are counted where a group's share is farther than this from a half."""
    variance_levels: list[Label] | None = Field(default=None, max_length=6)
    """The larger areas that the variance shares take out first. All of them, if left out."""
    yes_label: Label | None = None
    """What to call the side whose share is estimated, such as a candidate's name."""
    no_label: Label | None = None
    """What to call the other side."""


class MrpParameters(ReportParameters, PopulationParameters):
    outcome: SurveyColumn
    """The survey's column with the vote, or any other answer with two sides."""
    yes: list[Label] = Field(default=[], max_length=100)
    """The answers whose share is estimated. Not needed for a column of 1 and 0, or yes and no."""
    no: list[Label] = Field(default=[], max_length=100)
    """The answers on the other side; any others are left out. If empty, all but `yes`."""
    result: AreaColumn | None = None
    """Each area's known share, from 0 to 1; or its count of votes, with `result_against`."""
    result_against: AreaColumn | None = None
    """The other side's votes, or its share."""
    larger_areas: FileId | None = None
    """More columns for the table of areas, such as each state's region. It is joined on its first
    column that the table of areas also has."""
    levels: list[Label] = Field(default=[], max_length=6)
    """Columns that gather the areas into larger ones, such as state. Each gets its own shares."""
    nesting: list[Label] | None = Field(default=None, max_length=6)
    """The levels over which a preset's terms vary, besides the area. All of them, if left out."""
    model: FormulaText = Field(
        default="paper", examples=["paper", "simple", "race + (1 + race | cd)"]
    )
    """A preset, `paper` or `simple`, or a formula in lme4's notation."""
    breakdowns: list[Label] = Field(default=[], max_length=10, examples=[["educ", "age:female"]])
    """Variables by which to split each group further. Join several with a colon to cross them."""
    draws: int = Field(default=2000, ge=40, le=20_000)
    """Posterior draws to keep, over all chains."""
    chains: int = Field(default=4, ge=2, le=16)
    """Independent runs of the sampler."""
    tune: int = Field(default=400, ge=20, le=10_000)
    """Warm-up steps in each chain."""
    thin: int = Field(default=2, ge=1, le=50)
    """Steps of the sampler for each draw kept."""
    target_accept: float | None = Field(default=None, ge=0.6, le=0.999)
    """Higher values take smaller steps. If left out: 0.9, then 0.99 if any step diverged."""
    gradient: Literal["compiled", "pymc"] = "compiled"
    """`pymc` has PyMC derive the gradient of the same model. It is slower: a check."""
    seed: int = seed_field()

    @model_validator(mode="after")
    def _model_needs_are_met(self) -> Self:
        needs = [
            ("no", "yes"),
            ("result", "areas"),
            ("result_against", "result"),
            ("larger_areas", "areas"),
            ("levels", "areas"),
            ("group_targets", "group"),
        ]
        require(self, needs)
        if self.draws < 10 * self.chains:
            raise ValueError("Keep at least 10 draws for each chain.")
        return self


def require(parameters: Parameters, needs: list[tuple[str, str]]) -> None:
    for given, needed in needs:
        if getattr(parameters, given) and not getattr(parameters, needed):
            raise ValueError(f"`{given}` needs `{needed}` too.")
