"""The attributes that the models know, and what the usual sources call them."""

LEVELS = ["block_group", "tract", "county"]
GEOID_WIDTHS = {"block": 15, "block_group": 12, "tract": 11, "county": 5}
LANDMARKS = {"parks": "park", "schools": "school", "worship": "worship"}

# An alias may add columns with + and divide one sum by another with /. Case, spaces and
# underscores are ignored, and a column may end with its year or with _est. An attribute's own name
# comes first unless it is listed: beside NH_WHITE, a column WHITE counts Hispanic people too.
PEOPLE = {
    "population": "totpop pop pop_total total_pop total_population p1_001n p2_001n p0010001"
    " p0020001",
    "white": "nh_white white_nh p2_005n p0020005 white pop_white",
    "black": "nh_black black_nh p2_006n p0020006 black pop_black",
    "hispanic": "hisp latino pop_hisp pop_hispanic p2_002n p0020002",
    "asian": "nh_asian asian_nh p2_008n p0020008 asian pop_asian",
    "adults": "vap p3_001n p4_001n p0030001 p0040001",
    "adults_white": "wvap vap_white p4_005n p0040005",
    "adults_black": "bvap vap_black p4_006n p0040006",
    "adults_hispanic": "hvap vap_hisp p4_002n p0040002",
    "adults_asian": "asianvap vap_asian p4_008n p0040008",
}
VOTES = {
    "democratic": "democrat democrats dem dems dem_votes votes_dem reg_dem dem_reg",
    "republican": "republicans rep reps gop rep_votes votes_rep reg_rep rep_reg",
}
COUNTS = PEOPLE | VOTES
_COLLEGE = "+".join(f"b15003_{cell:03}e" for cell in range(21, 26))
RATES = {
    "college_share": f"{_COLLEGE}/b15003_001e pop_ba_above/pop_educ_denom",
    "homeowner_share": "b25003_002e/b25003_001e owner_occupied/households",
    "median_income": "b19013_001e med_hhinc median_household_income",
}

DERIVED = {
    "geoid",
    "area",
    "water",
    "paintable",
    "region",
    "lon",
    "lat",
    *LEVELS,
    *(f"has_{landmark}" for landmark in LANDMARKS.values()),
    *(f"{landmark}_distance" for landmark in LANDMARKS.values()),
}
"""Names that no file can supply a column for."""
