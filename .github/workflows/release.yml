# Builds everything that users install, and attaches it to a draft release. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - name: The tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid blockroute | sed 's/.*[@#]//')"
      - run: >-
          cargo package --locked -p blockroute-search -p blockroute-core -p blockroute-diagram -p blockroute-pcb
          -p blockroute -p blockroute-formats -p blockroute-cli

  native:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/blockroute${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: cargo build --release --locked -p blockroute-cli --target "$TARGET"
      - name: Pack the program, alone and in the KiCad plugin
        run: |
          name=blockroute-$GITHUB_REF_NAME-$TARGET
          mkdir out "$name"
          cp "$PROGRAM" README.md CHANGELOG.md LICENSE-* "$name"
          if [[ $RUNNER_OS == Windows ]]; then 7z a "out/$name.zip" "$name"; else tar czf "out/$name.tar.gz" "$name"; fi
          python integrations/kicad/package.py "out/blockroute-kicad-$GITHUB_REF_NAME-$TARGET.zip" --program "$PROGRAM"
          python integrations/kicad/package.py "out/blockroute-kicad-ipc-$GITHUB_REF_NAME-$TARGET.zip" --program "$PROGRAM" --ipc
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.target }}
          path: out

  wheels:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64 }
          - { os: macos-latest, target: universal2-apple-darwin }
          - { os: windows-latest, target: x64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --locked --out out --manifest-path crates/python/Cargo.toml
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: out

  npm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run build && npm pack
        working-directory: crates/wasm
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: crates/wasm/*.tgz

  draft:
    needs: [crates, native, wheels, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: out
          merge-multiple: true
      - run: |
          awk '/^## /{ section++; next } section == 1' CHANGELOG.md > notes.md
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md out/*
        env:
          GH_TOKEN: ${{ github.token }}
