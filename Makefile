PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test quick lint messages browsers databases seeds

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@ .venv/app
