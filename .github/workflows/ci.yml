name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          # Some tests run an earlier release from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - name: Let the host tests make their namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install what the desktop and host tests need
        run: sudo apt-get update -qq && sudo apt-get install -y -qq webkit2gtk-driver xvfb dunst libnotify-bin dbus zsh fish openssh-server
      - run: bash .ci/run
        shell: bash -el {0}
