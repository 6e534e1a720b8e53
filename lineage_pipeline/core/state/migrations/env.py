"""Alembic's entry point. It migrates the connection that `core.state.database` passes in."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
