#!/bin/sh
# Installs Chromium and Doxygen if missing. $1 is a Python interpreter with Playwright installed.
set -eu

has_command() {
    for name in "$@"; do
        command -v "$name" >/dev/null && return 0
    done
    return 1
}

install_debian_package() {
    [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1"
}

has_command chromium chromium-browser google-chrome || install_debian_package chromium ||
    "$1" -m playwright install --only-shell chromium
has_command doxygen || install_debian_package doxygen || {
    echo "The tests need Doxygen. Install it with your system's package manager." >&2
    exit 1
}
