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
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, file: inbox-linux-x64 }
          - { os: ubuntu-24.04-arm, file: inbox-linux-arm64 }
          - { os: macos-15-intel, file: inbox-macos-x64 }
          - { os: macos-15, file: inbox-macos-arm64 }
          - { os: windows-2025, file: inbox-windows-x64.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      INBOX_TEST_BINARY: release/${{ matrix.file }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          # The tests of upgrades run earlier releases from the history.
          fetch-depth: 0
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - if: runner.os == 'macOS'
        run: brew install tmux
      - run: deno task compile --output "$INBOX_TEST_BINARY"
      - name: The tag names this version
        run: test "$("$INBOX_TEST_BINARY" --version)" = "inbox ${GITHUB_REF_NAME#v}"
      - if: runner.os == 'Linux'
        name: Let the tests make their namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Windows'
        name: Run one test file at a time, since a child can inherit another's pipe
        run: echo DENO_JOBS=1 >> "$GITHUB_ENV"
      - run: deno task test:all
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: release/${{ matrix.file }}
          if-no-files-found: error
  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum inbox-* > SHA256SUMS
      - uses: actions/attest-build-provenance@v2
        with:
          subject-path: inbox-*
      - run: gh release create "$GITHUB_REF_NAME" inbox-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
