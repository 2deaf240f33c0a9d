#!/usr/bin/env bash
# Creates .venv with spacy-smerti and en_core_web_sm; does nothing where that is up to date.
# SMERTI_GPU=1 installs CUDA builds of torch and CuPy. PYTHON names the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."

TORCH=torch==2.13.0
python=.venv/bin/python
extras=dev,ray${SMERTI_GPU:+,gpu}
stamp="$(cat setup.py scripts/setup.sh | cksum) $extras $PWD"
[ "$(cat .venv/stamp 2>/dev/null)" = "$stamp" ] && exit 0

fail() { echo "setup: $1" >&2; exit 1; }
install() { "$python" -m pip install --quiet "$@" >&2; }

install_cpu_torch() {
    "$python" -c 'import torch' 2>/dev/null && return
    # On Linux the ordinary build brings several GB of CUDA libraries.
    if [ "$(uname)" = Linux ]; then
        install --no-deps --retries 0 --timeout 15 --index-url https://download.pytorch.org/whl/cpu "$TORCH" 2>/dev/null || true
    fi
    install "$TORCH"
}

install_english_from_conda() {
    local conda folder
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    folder=$(mktemp -d)
    "$conda" create --yes --quiet --prefix "$folder/env" --no-deps -c conda-forge spacy-model-en_core_web_sm >&2 || return 1
    find "$folder/env" -maxdepth 4 -type d -name 'en_core_web_sm*' -prune \
        -exec cp -R {} "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" \;
    rm -rf "$folder"
    "$python" -c 'import en_core_web_sm'
}

echo "Setting up .venv; the first time takes a few minutes." >&2
"${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "Python 3.11 or later is needed. Set PYTHON to such an interpreter."
[ -x "$python" ] || "${PYTHON:-python3}" -m venv .venv
if [ -z "${SMERTI_GPU:-}" ]; then
    install_cpu_torch
elif "$python" -c 'import sys, torch; sys.exit(torch.version.cuda is not None)' 2>/dev/null; then
    "$python" -m pip uninstall --quiet --yes torch >&2
fi
install --editable ".[$extras]"
"$python" -c 'import en_core_web_sm' 2>/dev/null ||
    "$python" -m spacy download en_core_web_sm >/dev/null 2>&1 ||
    install_english_from_conda ||
    fail "en_core_web_sm can't be downloaded. Check the network, or install micromamba to get it from conda-forge."
echo "$stamp" > .venv/stamp
