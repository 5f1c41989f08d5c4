name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  dev:
    name: ./dev ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [lint, test, test asan, package]
    container:
      image: debian:12
      # Without the privilege bubblewrap cannot make namespaces, and the tests of confinement skip.
      options: --init --privileged
    env:
      RALPH_WERROR: "ON"
      CCACHE_DIR: /var/cache/ccache
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: /var/cache/ccache
          key: ccache-${{ matrix.command }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.command }}-
      - run: ./dev ${{ matrix.command }}
      - if: matrix.command == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/
