"""The 2016 figures of Kuriwaki et al. (2024), and the same figures from a national run."""

LOWEST_GAPS = {"NY-12", "CA-12", "CA-13", "WA-07"}


def beside_the_paper(table):
    """Rows of quantity, ours, the paper's and the difference allowed. `table` reads an output."""
    white = (
        table("shares").query("level == 'division' and group == 'White'").set_index("area")["mean"]
    )
    cohesive = table("cohesion").set_index("group")["areas_over"]
    same = table("majorities").set_index(["group", "other"])["same_majority"]
    coalitions = table("coalitions")
    alone = coalitions["majority"] == "reference"
    variance = (
        table("variance").query("analysis == 'groups and areas'").set_index("component")["share"]
    )
    gaps = table("gaps").query("level == 'cd' and group == 'Non-White'")
    return [
        ("White Trump share, New England", white["New England"], 0.45, 0.015),
        ("White Trump share, Middle Atlantic", white["Middle Atlantic"], 0.54, 0.015),
        ("cohesive districts, White", cohesive["White"], 13, 8),
        ("cohesive districts, Black", cohesive["Black"], 400, 20),
        ("cohesive districts, Hispanic", cohesive["Hispanic"], 35, 12),
        ("same majority, Black and Hispanic", same["Black", "Hispanic"], 356, 18),
        ("same majority, White and Hispanic", same["White", "Hispanic"], 216, 18),
        ("same majority, White and Black", same["White", "Black"], 136, 18),
        ("White voters alone", alone.sum(), 199, 6),
        (
            "White voters alone, for Trump",
            (alone & (coalitions["winner"] == "Trump")).sum(),
            179,
            6,
        ),
        ("minority voters alone", (coalitions["majority"] == "minorities").sum(), 45, 10),
        ("variance share, race", variance["group"], 0.60, 0.04),
        ("variance share, district", variance["cd"], 0.28, 0.04),
        ("variance share, residual", variance["residual"], 0.05, 0.04),
        (
            "its four lowest gaps among our ten",
            gaps.nsmallest(10, "mean")["area"].isin(LOWEST_GAPS).sum(),
            4,
            0,
        ),
    ]
