name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Tests and static checks
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes nsis
          bash .ci/run
      - name: Poppler, with which the tests read PDFs
        if: runner.os == 'macOS'
        run: brew install poppler
      - name: Poppler, with which the tests read PDFs
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\poppler"
          & "$env:CONDA\Scripts\conda.exe" create --yes --override-channels -c conda-forge -p $folder poppler
          Add-Content $env:GITHUB_PATH "$folder\Library\bin"
      - name: Tests
        if: runner.os != 'Linux'
        shell: pwsh # Git's bash would put another pdftotext first
        run: python installers/start.py --test

  build:
    if: github.event_name != 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        # The application needs a Linux at least as new as the one that built it.
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build and check the application, and pack it
        run: python installers/start.py --build

      - name: Install, check and remove the package, and check the archive
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP"
          for program in /usr/bin/karyodesk "$RUNNER_TEMP"/karyodesk-*/karyodesk; do
            xvfb-run -a -s '-screen 0 1600x1000x24' \
              .venv/bin/python -m installers.smoke "$program" build/linux/smoke commands window
          done
          sudo apt-get remove --yes karyodesk
      - name: Install, check, upgrade and uninstall
        if: runner.os == 'Windows'
        run: .venv/Scripts/python -m installers.trial
      - name: Check the disk image
        if: runner.os == 'macOS'
        run: |
          .venv/bin/python -c 'import sys; from installers import macos; macos.hdiutil(*sys.argv[1:])' \
            attach dist/*.dmg -mountpoint "$RUNNER_TEMP/volume"
          codesign --verify --deep "$RUNNER_TEMP/volume/Karyodesk.app"
          .venv/bin/python -m installers.smoke "$RUNNER_TEMP/volume/Karyodesk.app/Contents/MacOS/karyodesk" \
            build/darwin/smoke commands window

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: dist
          compression-level: 0
          retention-days: 14
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: smoke-${{ runner.os }}
          path: build/*/smoke/*/window.*
          retention-days: 14
