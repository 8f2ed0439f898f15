name: Build wheels and binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  platform:
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: cargo build --locked --release
      - name: Pack the binaries with their licences
        run: |
          mkdir -p dist package
          find target/release -maxdepth 1 -type f -name '*termpin*' ! -name '*.d' ! -name 'lib*' ! -name '*.pdb' -exec cp {} package \;
          cp LICENSE THIRD-PARTY.md core/data/LICENSE-* package
          tar -czf "dist/termpin-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C package .
      - uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --out dist
          manylinux: auto
      - run: python -m pip install --no-index --find-links dist termpin && termpin check examples/mdbook
      - uses: actions/upload-artifact@v4
        with:
          name: termpin-${{ matrix.os }}
          path: dist

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: termpin-sdist
          path: dist

  vscode:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: make vsix
      - uses: actions/upload-artifact@v4
        with:
          name: termpin-vscode
          path: editors/vscode/*.vsix

  release:
    if: github.ref_type == 'tag'
    needs: [platform, sdist, vscode]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Attach everything to the tag, with checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md." ./* ../SHA256SUMS
