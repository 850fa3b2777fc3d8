name: CI
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - name: Give the runner's Firefox the name that it has on Debian
        run: sudo ln -s "$(command -v firefox)" /usr/local/bin/firefox-esr
      - run: bash .ci/run

  # The tests that depend most on the system. Many others need Linux's file names, devices or shell.
  systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: python -m pip install --quiet -e ".[dev]"
      - run: >-
          python -m pytest
          tests/test_systems.py
          tests/test_parallel.py
          tests/cache/test_store.py
          tests/cli/test_change_commands.py::test_check_advises_and_fails_only_when_asked
          tests/cli/test_failures.py::test_a_closed_pipe_is_no_error
          tests/editor/test_lifetime.py
          tests/editor/test_workers.py
          tests/metrics/test_cases.py
          tests/metrics/test_languages.py
          tests/metrics/test_notebook.py
