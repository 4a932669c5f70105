"""Alembic's entry point. `vicinage.db.migrate` supplies the connection."""

from importlib import import_module

from alembic import context
from geoalchemy2 import alembic_helpers

# Only comparing needs the models, and an upgrade starts faster without them.
comparing = context.config.attributes.get("compare", False)

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=import_module("vicinage.db.schema").metadata if comparing else None,
    include_object=alembic_helpers.include_object,
    process_revision_directives=alembic_helpers.writer,
    render_item=alembic_helpers.render_item,
)
with context.begin_transaction():
    context.run_migrations()
