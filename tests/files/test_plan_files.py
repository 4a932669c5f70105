import pytest

from tests.support.modeling import grid_map
from vicinage.errors import InvalidInput
from vicinage.files.plans import read_assignment


def test_a_gap_or_a_spreadsheets_error_is_no_district(tmp_path):
    blockmap, path = grid_map(1, 2), tmp_path / "plan.csv"
    first, second = blockmap.geoids
    path.write_text(f"geoid,district\n{first},01\n{second},n/a\n")
    assert read_assignment(path, None, blockmap).dropna().to_dict() == {0: "1"}
    path.write_text(f"geoid,district\n{first},01\n{second},#REF!\n")
    with pytest.raises(InvalidInput, match=r"row 3.*spreadsheet's error"):
        read_assignment(path, None, blockmap)
