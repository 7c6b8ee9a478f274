PYTHON ?= python$(shell cat .python-version)
# The oldest Python that the wheel supports, for readers who cannot choose theirs.
OLDEST_PYTHON ?= python3.13
BIN := .venv/bin
BUILD := $(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going
TEX := latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf tex-gyre

LIBRARY_TESTS := tests occamlit --ignore=tests/book --ignore=tests/course

.PHONY: book test test-fast test-oldest lint lab pdf tex bench clean

book: .venv/book
	$(BUILD)

test: .venv/test
	$(BIN)/pytest

test-fast: .venv/test
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 $(LIBRARY_TESTS)

test-oldest: .venv/oldest/test
	.venv/oldest/bin/pytest --numprocesses=auto --maxprocesses=4 $(LIBRARY_TESTS)

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/occamlit notebooks _build/lint
	$(BIN)/ruff check --isolated --select F --ignore F811 _build/lint/*.ipynb

lab: .venv/book
	$(BIN)/occamlit notebooks notebooks
	$(BIN)/jupyter lab notebooks/index.ipynb

pdf: tex .venv/book
	$(BUILD) --builder latex
	cd _build/latex && latexmk -norc -xelatex -interaction=nonstopmode -halt-on-error -quiet occamlit.tex
	@echo "The book is in _build/latex/occamlit.pdf"

tex:
	@{ command -v latexmk && command -v xelatex && \
	  kpsewhich tabulary.sty FreeSerif.otf tgtermes.sty; } >/dev/null || { \
	  echo "make pdf needs TeX. On Debian or Ubuntu: apt-get install $(TEX)"; \
	  echo "Elsewhere, install the full TeX Live or MacTeX."; exit 1; }

bench: .venv/test
	$(BIN)/python -m benchmarks

clean:
	rm -rf _build

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/book: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[test]"
	touch $@ .venv/book

.venv/oldest/test: pyproject.toml | $(BIN)/python
	$(OLDEST_PYTHON) -m venv .venv/oldest
	.venv/oldest/bin/python -m pip install --quiet -e ".[test]"
	touch $@
