name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  DUNGEON_REQUIRE_EXTENSION: "1"

jobs:
  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.10", needs: "--group test-minimal numpy==1.26.4" }
          - { os: ubuntu-24.04, python: "3.15", needs: "--group test-minimal" }
          - { os: ubuntu-24.04, python: "3.14t", needs: "--group test-minimal numpy" }
          - { os: ubuntu-24.04-arm, python: "3.13", needs: "--group test" }
          - { os: macos-latest, python: "3.13", needs: "--group test" }
          # GitHub retires this runner in August 2027. No release waits on it.
          - { os: macos-15-intel, python: "3.13", needs: "--group test-minimal numpy" }
          - { os: windows-latest, python: "3.13", needs: "--group test" }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install "pip>=25.1"
      - run: python -m pip install . ${{ matrix.needs }}
      - run: python -m pytest -q -n auto
