PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint messages

run: .venv/app
	$(BIN)/treeviz

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

messages: .venv/dev
	mkdir -p treeviz/locale
	$(BIN)/pybabel extract -k msg -k tr -k plural:1,2 -c Translators --no-location -o treeviz/locale/treeviz.pot treeviz pages app.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@ .venv/app
