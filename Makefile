BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run demo test lint schema bench FORCE

run: .venv/installed  ## Start the server. ARGS="--port 9000" passes options.
	@$(BIN)/thumbnote serve $(ARGS)

demo: .venv/installed  ## Start a server with generated data.
	@$(BIN)/thumbnote serve --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: .venv/installed  ## Write schema.graphql from the Strawberry types.
	$(BIN)/python -m api.graphql.schema > schema.graphql

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Checked on every run, but modified only when .venv is created. PYTHON=... selects the interpreter.
.venv/pyvenv.cfg: FORCE
	@.packaging/ensure-venv

.venv/installed: pyproject.toml constraints.txt package.json .venv/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt package.json .venv/pyvenv.cfg
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed
