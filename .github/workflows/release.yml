# A tag such as v0.2.0 runs the tests on each system, makes the downloads, and drafts a release page that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, prepare: "true", test: .ci/run }
          - { system: macos-15, prepare: brew install ffmpeg librsvg, test: cargo test --locked }
          - { system: windows-2025, prepare: choco install ffmpeg rsvg-convert, test: cargo test --locked }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update
      - run: ${{ matrix.prepare }}
      - run: ${{ matrix.test }}

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, prepare: "true", kinds: linux windows wheel }
          - { system: macos-15, prepare: brew install librsvg, kinds: macos }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: . scripts/setup && test "$GITHUB_REF_NAME" = "v$(version)"
      - run: ${{ matrix.prepare }}
      - run: scripts/package ${{ matrix.kinds }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "Perilune ${GITHUB_REF_NAME#v}" --notes "README.md, in each download, says how to start. CHANGELOG.md says how to upgrade."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
