name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # scripts/check-install gives this repository to Cargo as a git URL, so it gets all of it.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      # The tests know where this version departs from the standard.
      - uses: browser-actions/setup-chrome@v2
        id: chrome
        with:
          chrome-version: 156
      - name: Let the browser make its sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - uses: actions/cache/restore@v4
        id: data
        with:
          path: ${{ runner.temp }}/data
          key: data-${{ hashFiles('scripts/data.toml', 'scripts/fetch_data.py') }}
      - name: Fetch the test data
        run: |
          pip install --constraint .ci/constraints.txt requests warcio zstandard
          python scripts/fetch_data.py "$RUNNER_TEMP/data"
      # Saved now, so that a run whose tests fail keeps it too.
      - uses: actions/cache/save@v4
        if: steps.data.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/data
          key: ${{ steps.data.outputs.cache-primary-key }}

      - run: .ci/run
        env:
          TAGSIFT_DATA: ${{ runner.temp }}/data
          TAGSIFT_CHROMIUM: ${{ steps.chrome.outputs.chrome-path }}
