PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
# Without compiled bytecode, Airflow takes over twice as long to start.
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --constraints constraints.txt
COMPILE := $(UV) pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header
COMPILE_FOR_IMAGE := $(UV) pip compile --quiet --python-version 3.13 --python-platform linux --no-annotate --no-header
KNOWLEDGE := $(shell find include/knowledge -type f ! -name '.*' 2>/dev/null | head -n 1)

.PHONY: run install test test-live lint soak bench embedding-model pins compose-env

run: install  ## Start Airflow. ARGS go to `seekcat up`, as in: make run ARGS="--port 8081"
	@exec $(BIN)/seekcat up $(ARGS)

# Where PYTHONDONTWRITEBYTECODE is set, each run would compile Seekcat again.
install: .venv/installed $(if $(KNOWLEDGE),.venv/installed-knowledge)
	@$(BIN)/python -m compileall -q plugins

# Four workers for two cores, because the tests in Airflow spend half their time waiting.
test: .venv/installed-dev  ## ARGS go to pytest, as in: make test ARGS="-m 'not airflow'"
	$(BIN)/pytest --numprocesses 4 --dist loadgroup $(ARGS)

test-live: .venv/installed-dev  ## Your own accounts, for real: it sends messages and spends tokens. See docs/delivery.md
	$(BIN)/pytest -s -v -ra --tb=short -o addopts= --confcutdir tests/live tests/live/accounts.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: .venv/installed-dev  ## The crash test and the state machine at full length
	SEEKCAT_TEST_KILLS=200 SEEKCAT_TEST_WORLDS=150 $(BIN)/pytest -s tests/promises/test_crashes.py tests/promises/test_state_machine.py

bench: .venv/installed-dev  ## About an hour. docs/performance.md has shorter commands
	$(BIN)/python -m benchmarks.watchers $(ARGS)
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.crowds
	$(BIN)/python -m benchmarks.tokens
	$(BIN)/python -m benchmarks.interfaces
	$(BIN)/python -m benchmarks.people
	$(BIN)/python -m benchmarks.fairness

embedding-model: .venv/installed-dev  ## Download the model that the tests of retrieval need
	$(BIN)/python -c 'from seekcat.bot.knowledge.embeddings import LocalEmbedder; LocalEmbedder().embed(["cat"])'

pins: $(UV)  ## Rewrite constraints.txt and requirements.txt from pyproject.toml
	$(COMPILE) pyproject.toml --all-extras --group dev --output-file constraints.txt $(ARGS)
	echo apache-airflow | $(COMPILE) - --constraints constraints.txt > .venv/airflow-pins.txt
	echo "# What Seekcat adds to an Airflow. Airflow, its own libraries and the version of boto3 are left to the host." > requirements.txt
	$(COMPILE) pyproject.toml --constraints constraints.txt \
		$$(sed 's/==.*//; s/^/--no-emit-package /' .venv/airflow-pins.txt) | grep -E '^[a-z]' \
		| grep -vE '^(boto3|botocore|s3transfer)==' >> requirements.txt
	$(COMPILE_FOR_IMAGE) tests/official_image/extras.in --output-file tests/official_image/pins.txt $(ARGS)
	$(COMPILE_FOR_IMAGE) tests/official_image/pins.txt requirements.txt > /dev/null

compose-env:  ## Add the passwords and keys that docker-compose.yaml needs to .env
	@umask 077; touch .env; echo >> .env
	@grep -q ^AIRFLOW_UID= .env || echo AIRFLOW_UID=$$(id -u) >> .env
	@test ! -d "$$HOME/.aws" || grep -q ^AWS_FOLDER= .env || echo "AWS_FOLDER=$$HOME/.aws" >> .env
	@for name in POSTGRES_PASSWORD REDIS_PASSWORD AIRFLOW_ADMIN_PASSWORD AIRFLOW_JWT_SECRET AIRFLOW_API_SECRET AIRFLOW_FERNET_KEY; do \
		grep -q ^$$name= .env || echo $$name=$$($(PYTHON) -c 'import secrets; print("k" + secrets.token_urlsafe(32)[1:])') >> .env; done
	@echo "The login is admin, with AIRFLOW_ADMIN_PASSWORD from .env."

$(UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Seekcat needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Creating .venv"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml constraints.txt | $(UV)
	@echo "Installing Seekcat and Airflow"
	@$(INSTALL) --editable '.[openai,postgres]'
	@touch $@

# The cards need none of this, so a failure stops nothing, and the next run tries again.
.venv/installed-knowledge: .venv/installed
	@echo "Installing the search for include/knowledge"
	@$(INSTALL) --editable '.[embeddings,pdf]' && touch $@ || echo "That failed, so the bot searches by keywords alone."

.venv/installed-dev: .venv/installed
	@echo "Installing the test tools"
	@$(INSTALL) --editable '.[brief,celery,embeddings,pdf]' --group dev
	@touch $@
