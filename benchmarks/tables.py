"""Reading and writing large tables, beside pandas doing so with no checks."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import options, report, timed
from vicinage.files.tables import (
    csv_bytes,
    infer_numbers,
    read_table,
    resolve_geoid_lists,
    write_table,
)


def main() -> None:
    scale = 0.02 if options(__doc__).quick else 1
    rng = np.random.default_rng(0)
    count, people = int(400_000 * scale), int(40_000 * scale)
    geoids = (360_010_000_000_001 + np.arange(count)).astype(str)
    blocks = pd.DataFrame(rng.integers(0, 500, (count, 10))).add_prefix("count")
    blocks = blocks.assign(geoid=geoids, share=rng.random(count))
    starts = rng.integers(0, count - 200, people)
    lists = [",".join(geoids[start : start + 200].tolist()) for start in starts]
    with TemporaryDirectory() as folder:
        blocks_file, drawings_file = Path(folder, "blocks.csv"), Path(folder, "drawings.csv")
        write_table(blocks, blocks_file)
        write_table(pd.DataFrame({"id": range(people), "neighborhood": lists}), drawings_file)
        work = {
            f"read {count:,} blocks by 12 columns": lambda: infer_numbers(read_table(blocks_file)),
            "  pandas.read_csv": lambda: pd.read_csv(blocks_file, dtype={"geoid": str}),
            "write them": lambda: csv_bytes(blocks),
            "  DataFrame.to_csv": lambda: blocks.to_csv(index=False),
            f"read {people:,} drawings of 200 blocks, and resolve every id": lambda: (
                resolve_geoid_lists(read_table(drawings_file), "neighborhood", geoids)
            ),
        }
        report("Tables", [(name, f"{timed(run):.2f} s", "", None) for name, run in work.items()])


if __name__ == "__main__":
    main()
