# A tag such as v0.1.0 drafts a release. Run by hand, this only builds and tries the archives.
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
  CARGO_PROFILE_RELEASE_STRIP: symbols

jobs:
  # Every archive holds the Godot addon's libraries for all platforms.
  godot:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-pc-windows-msvc, os: windows-2025 }
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04 }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-apple-darwin, os: macos-15 }
          - { target: aarch64-linux-android, os: ubuntu-24.04 }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: contains(matrix.target, 'android')
        run: |
          {
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android29-clang"
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS=-Clink-arg=-Wl,-z,max-page-size=16384"
          } >>"$GITHUB_ENV"
      - run: cargo xtask godot godot "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: godot-${{ matrix.target }}
          path: godot
          if-no-files-found: error

  build:
    needs: godot
    strategy:
      fail-fast: false
      matrix:
        include:
          # Cross-built, as .ci/run builds and tests it.
          - { target: x86_64-pc-windows-gnu, os: ubuntu-24.04, cargo: tools/windows-cargo, suffix: .exe }
          # The program needs a glibc at least as new as its builder's.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04, cargo: cargo }
          - { target: aarch64-apple-darwin, os: macos-15, cargo: cargo }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y cmake g++-mingw-w64-x86-64-posix
      - run: ${{ matrix.cargo }} build --profile dist --locked --target "$TARGET"
      - uses: actions/download-artifact@v5
        with:
          pattern: godot-*
          merge-multiple: true
          path: target/godot
      - run: tools/archive.py "$TARGET" "target/$TARGET/dist/gripwright${{ matrix.suffix }}" dist --godot target/godot
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-pc-windows-gnu, os: windows-2025, unpack: 7z x, kind: zip, suffix: .exe }
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, unpack: tar -xf, kind: tar.gz }
          - { target: aarch64-apple-darwin, os: macos-15, unpack: tar -xf, kind: tar.gz }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist
      - working-directory: dist
        run: |
          ${{ matrix.unpack }} ./*.${{ matrix.kind }}
          ../tools/smoke-test job "$PWD"/gripwright-*/gripwright${{ matrix.suffix }}

  draft:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Check the sums, and that the tag is the program's version
        run: sha256sum --check "gripwright-${GITHUB_REF_NAME#v}"-*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes gripwright-*
