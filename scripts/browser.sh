#!/usr/bin/env bash
# Prints the path of a browser for the tests. If there is none, it installs Debian's package, which needs root.
set -euo pipefail

case "${1:-}" in
    chromium) package=chromium names=("${SMERTI_CHROMIUM:-chromium}" chromium-browser google-chrome) ;;
    firefox) package=firefox-esr names=("${SMERTI_FIREFOX:-firefox-esr}" firefox) ;;
    *) echo "usage: $0 chromium|firefox" >&2; exit 2 ;;
esac

find_browser() {
    for name in "${names[@]}"; do command -v "$name" && return; done
    return 1
}

find_browser && exit 0
if ! command -v apt-get >/dev/null; then
    echo "browser: install $1, and set SMERTI_$(tr a-z A-Z <<<"$1") to its path." >&2
    exit 1
fi
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
[ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
echo "Installing $package." >&2
"${apt[@]}" update >&2
"${apt[@]}" install --no-install-recommends "$package" fonts-dejavu-core >/dev/null
find_browser
