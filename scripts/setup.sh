#!/usr/bin/env bash
# Creates .venv with spacy-smerti, en_core_web_sm and WordNet; does nothing where that is up to date.
# SMERTI_GPU=1 installs CUDA builds of torch and CuPy. PYTHON names the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."

TORCH=torch==2.13.0
python=.venv/bin/python
extras=baselines,chat,dev,ray${SMERTI_GPU:+,gpu}
stamp="$(cat setup.py scripts/setup.sh | cksum) $extras $PWD"
[ "$(cat .venv/stamp 2>/dev/null)" = "$stamp" ] && exit 0

fail() { echo "setup: $1" >&2; exit 1; }
install() { "$python" -m pip install --quiet "$@" >&2; }

install_cpu_torch() {
    "$python" -c 'import torch' 2>/dev/null && return
    # On Linux the ordinary build brings several GB of CUDA libraries. uv knows where the CPU build is.
    if [ "$(uname)" = Linux ]; then
        install "$TORCH+cpu" 2>/dev/null && return
        install uv && "$python" -m uv pip install --quiet --python "$python" --torch-backend cpu "$TORCH" >&2 && return
    fi
    install "$TORCH"
}

# Copies what matches the pattern $2 in the conda-forge package $1 into the folder $3.
copy_from_conda() {
    local conda folder
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    folder=$(mktemp -d)
    "$conda" create --yes --quiet --prefix "$folder/env" --no-deps -c conda-forge "$1" >&2 || return 1
    find "$folder/env" -maxdepth 4 -path "$2" -prune -exec cp -R {} "$3" \;
    rm -rf "$folder"
}

install_english_from_conda() {
    copy_from_conda spacy-model-en_core_web_sm '*/en_core_web_sm*' \
        "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" &&
        "$python" -c 'import en_core_web_sm'
}

has_wordnet() { "$python" -c 'from spacy_smerti.papers.stem.wordnet import find_wordnet; find_wordnet()' 2>/dev/null; }

# Unpacks the package without installing it, so it needs no root. Where apt has no lists, it fetches its own.
copy_wordnet_from_debian() (
    command -v apt-get >/dev/null || exit 1
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    cd "$folder" && mkdir -p lists/partial || exit 1
    apt=(apt-get -qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder")
    apt-get -qq download wordnet-base || { "${apt[@]}" update && "${apt[@]}" download wordnet-base; } || exit 1
    dpkg-deb --extract wordnet-base*.deb . && cp -R usr/share/wordnet "$1"
)

install_wordnet() {
    local corpora=$PWD/.venv/nltk_data/corpora
    mkdir -p "$corpora"
    copy_wordnet_from_debian "$corpora" >/dev/null 2>&1 ||
        "$python" -c 'import nltk, sys; sys.exit(not nltk.download("wordnet", ".venv/nltk_data"))' >/dev/null 2>&1 ||
        copy_from_conda nltk_data '*/corpora/wordnet*' "$corpora"
    has_wordnet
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
has_wordnet || install_wordnet ||
    echo "setup: two of the baselines need WordNet, which can't be downloaded. Try: $python -m nltk.downloader wordnet" >&2
echo "$stamp" > .venv/stamp
