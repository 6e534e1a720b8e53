"""The Alembic migrations of the store, which `core.state.database` runs."""
