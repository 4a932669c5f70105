"""`vicinage up --demo`, interrupted once on the way."""

import json

import pandas as pd
import psycopg
import pytest

from tests.support.stack import Stack, wait_until
from vicinage.demo.respondents import COEFFICIENTS, FORMULA, RESPONDENT_SD


@pytest.fixture(scope="module")
def demo():
    """Killed with its blocks imported and its drawings not, and then started again."""
    with Stack() as plain, psycopg.connect(plain.database_url) as obstacle:
        servers = {"VICINAGE_DATABASE_URL": plain.database_url}
        stack = Stack(demo=True, environment=servers)
        obstacle.execute("LOCK TABLE studies IN SHARE MODE")
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'studies'::regclass"
        stack.launch()
        try:
            wait_until(lambda: obstacle.execute(waiting).fetchone() or stack.process.poll(), 120)
            assert stack.process.poll() is None, stack.output
            stack.kill()
            obstacle.rollback()
            assert obstacle.execute("SELECT count(*) FROM blocks").fetchone() == (0,)
            obstacle.rollback()
            yield stack.start()
        finally:
            stack.close()


def test_it_says_that_it_is_generated(demo):
    assert f"{demo.url}/s/demo  (a generated town" in demo.output
    assert "This town is generated" in demo.http.get("/api/v1/draw/demo").text


def test_a_restart_adds_no_drawings(demo):
    demo.stop()
    demo.start()
    assert "Generating" not in demo.output
    demo.run("drawings", "export", "demo", "drawings.csv")
    drawings = pd.read_csv(demo.folder / "drawings.csv")
    assert len(drawings) == 600
    assert drawings["id"].str.startswith("generated-").all()


def test_a_fit_finds_the_parameters_that_the_drawings_came_from(demo):
    (demo.folder / "fit.json").write_text(
        json.dumps({"study": "demo", "model": FORMULA, "seed": 1})
    )
    demo.run("run", "fit", "fit.json", "--out", "fit")
    fitted = pd.read_csv(demo.folder / "fit/coefficients.csv", index_col="term")
    truth = pd.Series({**COEFFICIENTS, "respondent_sd": RESPONDENT_SD})
    errors = (fitted["mean"] - truth) / fitted["sd"]
    assert errors[truth.index].abs().max(skipna=False) < 3.5, errors
