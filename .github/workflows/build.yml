# Builds and tries the wheel and the command for each system, and keeps them as artifacts of the run.
# It publishes nothing.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default 1.95.0

      - name: Build and try the command
        run: |
          cargo install --locked --path crates/cli --root dist --no-track
          dist/bin/tagsift extract examples/crawl.warc.gz | grep '"title":"Brewing green tea"'

      # On Linux this builds in a container with an old glibc and a compiler that knows C++20. The
      # container cannot run the build scripts that the host has left in target/.
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.3
          rust-toolchain: 1.95.0
          manylinux: "2_28"
          args: --locked --target-dir target/module --out dist
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c 'import tagsift; assert len(list(tagsift.read_warc("examples/crawl.warc.gz"))) == 3'

      - uses: actions/upload-artifact@v4
        with:
          name: tagsift-${{ runner.os }}-${{ runner.arch }}
          path: dist
          if-no-files-found: error
