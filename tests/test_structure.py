"""What loads where, and whether the migrations build the models' schema."""

import subprocess
import sys

from alembic import command

from vicinage.db.migrate import configure


def loaded_by(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_web_process_loads_no_compiler():
    loaded = loaded_by("from vicinage.api.app import create_app; create_app().openapi()")
    assert "vicinage.jobs.kinds.fit" in loaded
    assert not loaded & {"pymc", "pytensor", "numba", "nutpie", "arviz"}


def test_the_command_line_and_client_start_light():
    assert not loaded_by("import vicinage.cli") & {"httpx", "pydantic", "numpy", "sqlalchemy"}
    assert not loaded_by("from vicinage import Client") & {"pydantic", "numpy", "matplotlib"}


def test_the_migrations_build_the_models_schema(engine, capsys):
    with engine.begin() as connection:
        config = configure(connection)
        config.attributes["compare"] = True
        config.stdout = sys.stdout
        command.check(config)
    assert "No new upgrade operations" in capsys.readouterr().out
