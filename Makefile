# These targets install their tools into .tools. The only prerequisites are Rust,
# Python 3.11 or later, and make.

PYTHON ?= python3
TOOLS := $(CURDIR)/.tools
VENV := $(TOOLS)/venv
MDBOOK := $(TOOLS)/mdbook-0.5.4/bin/mdbook
OLD_MDBOOK := $(TOOLS)/mdbook-0.4.52/bin/mdbook
OLD_SPHINXES := $(TOOLS)/sphinx-7/installed $(TOOLS)/sphinx-8/installed

export PATH := $(CURDIR)/target/debug:$(dir $(MDBOOK)):$(VENV)/bin:$(PATH)
export PYO3_PYTHON := $(VENV)/bin/python
export PLAYWRIGHT_BROWSERS_PATH := $(TOOLS)/browsers

.PHONY: demo test test-firefox lint build bench vsix fuzz clean

demo: build $(MDBOOK)
	TERMPIN_RELEASE=2.1.0 $(MDBOOK) build examples/mdbook
	$(VENV)/bin/sphinx-build -q -D termpin_release=2.1.0 examples/sphinx examples/sphinx/_build
	@echo
	@echo "mdBook: file://$(CURDIR)/examples/mdbook/book/index.html"
	@echo "Sphinx: file://$(CURDIR)/examples/sphinx/_build/index.html"

test: lint build $(MDBOOK) $(OLD_MDBOOK) $(OLD_SPHINXES)
	scripts/install-programs.sh $(VENV)/bin/python
	cargo fetch --locked
	cargo test --locked
	$(MDBOOK) build docs
	$(VENV)/bin/pytest --numprocesses auto

# Requires Debian's firefox-esr and libjs-mathjax.
test-firefox: build $(MDBOOK) $(TOOLS)/firefox/installed
	TERMPIN_TEST_FIREFOX=/usr/bin/firefox-esr TERMPIN_TEST_MATHJAX=/usr/share/javascript/mathjax \
		$(TOOLS)/firefox/bin/pytest tests/test_tooltip.py -k "not phone and not script and not axe and not back"

lint: $(VENV)/installed
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	RUSTDOCFLAGS="--deny warnings" cargo doc --locked --no-deps --lib -p termpin-core -p termpin -p termpin-lsp
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy

# The native module is built into sphinx-ext/python, which is on the PYTHONPATH of every test.
build: $(VENV)/installed
	cargo build --locked
	VIRTUAL_ENV=$(VENV) $(VENV)/bin/maturin develop --locked --quiet

bench: $(VENV)/installed $(MDBOOK)
	$(VENV)/bin/python scripts/bench.py $(SITE)

# Requires Node.js 26.
vsix:
	cp LICENSE editors/vscode
	cd editors/vscode && npm install --no-package-lock && npx --yes @vscode/vsce@2 package --allow-missing-repository

fuzz:
	PROPTEST_CASES=300000 PROPTEST_RNG_SEED=$$(date +%s) cargo test --locked --profile fuzz -p termpin-core -p termpin-lsp --lib properties

clean:
	rm -rf .tools target docs/book examples/mdbook/book examples/sphinx/_build

$(TOOLS)/mdbook-%/bin/mdbook:
	cargo install mdbook --locked --version $* --root $(TOOLS)/mdbook-$*

$(VENV)/installed: GROUP = dev
$(OLD_SPHINXES) $(TOOLS)/firefox/installed: GROUP = $*
$(TOOLS)/%/installed: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --upgrade "pip>=25.1"
	$(@D)/bin/python -m pip install --quiet --group $(GROUP)
	touch $@
