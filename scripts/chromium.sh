#!/usr/bin/env bash
# Prints the path of a Chromium for the browser tests. If there is none, it installs Debian's package, which needs root.
set -euo pipefail

find_chromium() { command -v "${SMERTI_CHROMIUM:-chromium}" || command -v chromium-browser || command -v google-chrome; }

find_chromium && exit 0
if ! command -v apt-get >/dev/null; then
    echo "chromium: install Chromium or Chrome, and set SMERTI_CHROMIUM to its path." >&2
    exit 1
fi
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
[ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
echo "Installing Chromium." >&2
"${apt[@]}" update >&2
"${apt[@]}" install --no-install-recommends chromium fonts-dejavu-core >/dev/null
find_chromium
