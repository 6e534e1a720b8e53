PYTHON ?= python3
INSTALL := .venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# pip compiles no editable package, and where PYTHONDONTWRITEBYTECODE is set, every process would do it anew.
COMPILE := .venv/bin/python -m compileall -q lineage_pipeline
PACKAGING := pyproject.toml setup.cfg constraints.txt
# Without micromamba, the tests of these skip.
SERVERS := $(if $(shell command -v micromamba),.venv/mysql/installed .venv/postgresql/installed .venv/rentgen/installed)
CONDA_FORGE := micromamba create --yes --quiet --override-channels --channel conda-forge

.PHONY: demo test test-fast lint constraints

# Sweep examples/ through Dagster. The last line says where the report is.
demo: .venv/installed
	cd examples && ../.venv/bin/lineage sweep

test: .venv/installed-dev .venv/dbt/installed .venv/sqlmesh/installed .venv/airflow/installed .venv/openmetadata/installed $(SERVERS)
	.venv/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

# All tests that need no server and no second environment, less the slow ones.
test-fast: .venv/installed-dev
	.venv/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal -m 'not server and not slow'

lint: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	npx --yes @biomejs/biome@2.3.8 ci --error-on-warnings

# Pin the versions that .venv holds now.
constraints:
	{ head -n 1 constraints.txt; .venv/bin/python -m pip freeze --exclude-editable; } > .venv/constraints.txt
	mv .venv/constraints.txt constraints.txt

.venv/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON.")'
	$(PYTHON) -m venv .venv

# An oracle test builds a project with real dbt, whose pins are not ours.
.venv/dbt/installed: | .venv/bin/python
	$(PYTHON) -m venv .venv/dbt
	.venv/dbt/bin/python -m pip install --quiet --disable-pip-version-check 'dbt-core~=1.10.0' 'dbt-duckdb~=1.10'
	@touch $@

# Another does so with real SQLMesh, which pins its own sqlglot.
.venv/sqlmesh/installed: | .venv/bin/python
	$(PYTHON) -m venv .venv/sqlmesh
	.venv/sqlmesh/bin/python -m pip install --quiet --disable-pip-version-check 'sqlmesh~=0.236.4'
	@touch $@

# The Airflow connector is tested against a real server.
.venv/airflow/installed: | .venv/bin/python
	$(PYTHON) -m venv .venv/airflow
	.venv/airflow/bin/python -m pip install --quiet --disable-pip-version-check 'apache-airflow~=3.3.0'
	@touch $@

# Newer servers than Debian's. Where conda-forge has no build for the machine, their tests skip.
.venv/mysql/installed: | .venv/bin/python
	-$(CONDA_FORGE) --prefix ./.venv/mysql 'mysql-server=9' && touch $@

.venv/postgresql/installed: | .venv/bin/python
	-$(CONDA_FORGE) --prefix ./.venv/postgresql 'postgresql=18' && touch $@

# Data.Rentgen stores our events for real. It needs Python 3.12, and its consumer imports what `http2kafka` brings.
.venv/rentgen/installed: | .venv/bin/python
	$(CONDA_FORGE) --prefix ./.venv/rentgen python=3.12 pip
	.venv/rentgen/bin/python -m pip install --quiet --disable-pip-version-check 'data-rentgen[consumer,http2kafka,postgres]~=0.7.2'
	@touch $@

# Only OpenMetadata's models are used, and they need nothing but pydantic.
.venv/openmetadata/installed: | .venv/bin/python
	$(INSTALL) --no-deps --no-compile --target .venv/openmetadata 'openmetadata-ingestion~=2.0.7'
	@touch $@

.venv/installed: $(PACKAGING) | .venv/bin/python
	@echo "Installing into .venv; the first time takes a minute or two."
	$(INSTALL) --editable .
	$(COMPILE)
	@touch $@

.venv/installed-dev: $(PACKAGING) | .venv/bin/python
	@echo "Installing into .venv; the first time takes a minute or two."
	$(INSTALL) --editable '.[dev]'
	$(COMPILE)
	@touch $@ .venv/installed
