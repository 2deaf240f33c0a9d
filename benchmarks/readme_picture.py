"""Remake docs/images/review.png from the default pipeline's outputs. Needs Chromium on PATH.

python benchmarks/readme_picture.py
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import spacy

from spacy_smerti import render

# Model-written texts, each with its new entity.
REQUESTS = [
    ("The pizza was hot and the crust was perfect.", "sushi"),
    ("I took a train to the airport, and the conductor was very kind.", "taxi"),
    ("Great book! The author keeps you guessing until the last chapter.", "movie"),
    ("We ordered a burger, but it arrived cold and the bun was soggy.", "omelette"),
    ("It was a sunny day, so we packed sunscreen.", "rainy"),
    ("My laptop is two years old and the keyboard still works.", "headphones"),
    ("!!!", "sushi"),
]
CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
    *("--hide-scrollbars", "--force-device-scale-factor=1.5", "--window-size=1100,400"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs/images/review.png")
    parser.add_argument("--chromium", default="chromium", help="the browser's name or path")
    args = parser.parse_args()
    if not shutil.which(args.chromium):
        parser.error(f"{args.chromium} was not found. Install Chromium, or give its path with --chromium.")

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti")
    docs = [nlp.make_doc(text) for text, _ in REQUESTS]
    for doc, (_, entity) in zip(docs, REQUESTS, strict=True):
        doc._.replacement_entity = entity
    docs = list(nlp.pipe(docs))
    print(render(docs, style="plain"))

    with tempfile.TemporaryDirectory() as folder:
        page, picture = Path(folder, "review.html"), Path(folder, "review.png")
        page.write_text(render(docs, style="page"), encoding="utf-8")
        flags = [*CHROMIUM_FLAGS, f"--user-data-dir={Path(folder, 'profile')}", f"--screenshot={picture}"]
        # Chromium won't start as root with its sandbox.
        flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        subprocess.run([args.chromium, *flags, page.as_uri()], check=True, capture_output=True, timeout=120)
        shutil.copyfile(picture, args.output)


if __name__ == "__main__":
    main()
