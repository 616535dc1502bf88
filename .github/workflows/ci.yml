name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      # The suites, pages and archives of docs/testing.md are other people's files. The repository
      # variable TAGSIFT_DATA_URL names a .tar.gz of that folder.
      - name: Fetch the test data
        env:
          URL: ${{ vars.TAGSIFT_DATA_URL }}
        run: |
          mkdir "$RUNNER_TEMP/data"
          curl --fail --location "${URL:?set the repository variable TAGSIFT_DATA_URL}" | tar -xzC "$RUNNER_TEMP/data"
      - run: .ci/run
        env:
          TAGSIFT_DATA: ${{ runner.temp }}/data
