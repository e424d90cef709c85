PYTHON ?= python3
BIN = .venv/bin
CHECK_VERSION = import sys; sys.exit(sys.version_info < (3, 11))

.PHONY: run test quick lint messages browsers databases seeds venv

# Without their bytecode, each worker, server and child process would compile its modules again.
test quick seeds: export PYTHONDONTWRITEBYTECODE =

run: .venv/app
	$(BIN)/treeviz

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadgroup

quick: .venv/dev
	EXAMPLES=5 $(BIN)/pytest -n 2 --dist worksteal --quick

lint: .venv/dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m tools.check_scripts

browsers: .venv/dev
	$(BIN)/python -m pip install -e '.[browsers]'
	xvfb-run -a $(BIN)/pytest tests/browser/check_other_browsers.py

databases: .venv/dev
	$(BIN)/python -m pip install -e '.[databases]'
	$(BIN)/pytest tests/export/check_databases.py

seeds: .venv/dev
	SEEDS=3000 $(BIN)/pytest -n 2 tests/teach/test_seeds.py
	EXAMPLES=300 $(BIN)/pytest -n 2 -m hypothesis
	RPART_TABLES=1000 $(BIN)/pytest -s tests/engine/test_rpart.py
	KILLS=500 WALKS=60 $(BIN)/pytest -n 2 tests/store
	WANDERS=12 WALKS=12 STEPS=8 $(BIN)/pytest -n 2 tests/ui/test_wandering.py tests/browser/test_links.py

messages: .venv/dev
	$(BIN)/pybabel extract -k msg -k tr -k plural:1,2 -k msg_as:1c,2 -c Translators --project treeviz --msgid-bugs-address "" --add-location file \
		--sort-by-file -o treeviz/locale/treeviz.pot treeviz pages app.py
	$(BIN)/pybabel update -D treeviz -d treeviz/locale -i treeviz/locale/treeviz.pot -w 120 \
		--no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date
	$(BIN)/pybabel compile -D treeviz -d treeviz/locale --statistics

node_modules/.installed: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# This makes .venv, unless one with a new enough Python is there. A failure leaves none half made.
venv:
	@$(BIN)/python -c '$(CHECK_VERSION)' 2>/dev/null && exit; \
	$(PYTHON) -c '$(CHECK_VERSION)' 2>/dev/null || { \
		echo "treeviz needs Python 3.11 or later, but $(PYTHON) gives: $$($(PYTHON) -V 2>&1)"; \
		echo "treeviz 需要 Python 3.11 或更高版本。"; \
		echo "Install one, and name it / 请安装后指定: make run PYTHON=python3.12"; \
		exit 1; }; \
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/app: pyproject.toml | venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev: pyproject.toml | venv
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@ .venv/app
