"""Remake docs/images/review.png, by the README's commands and with the default pipeline. Needs Chromium.

python benchmarks/readme_picture.py
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium

# Model-written.
REVIEWS = [
    ("r-101", "positive", "The pizza was hot and the crust was perfect."),
    ("r-102", "negative", "We ordered a burger, but it arrived cold and the bun was soggy."),
    ("r-103", "positive", "Their pasta is handmade, and the parmesan is grated at your table."),
    ("r-104", "negative", "We waited an hour and nobody apologised."),
    ("r-105", "positive", "Best steak in town, with a lovely pepper sauce."),
]
# The decisions on the first rows, model-labelled. Check them against the picture if the outputs change.
KEYS = "axaax2jxx"


def smerti(folder: Path, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "spacy_smerti.cli", *arguments], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs/images/review.png")
    parser.add_argument("--results", type=Path, help="keep the job's output in this file, and use it if it is there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        results = (args.results or folder / "new.csv").resolve()
        with (folder / "reviews.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("id", "label", "text"), *REVIEWS])
        if not results.exists():
            smerti(folder, "replace", "--input", "reviews.csv", "--output", results, "--entity=sushi", "--entity=tacos")
        smerti(folder, "review", results, "--html", "review.html")
        page = browser.new_page(viewport={"width": 1240, "height": 786}, device_scale_factor=1.5)
        page.goto((folder / "review.html").as_uri())
        page.keyboard.type(KEYS)
        page.screenshot(path=args.output)


if __name__ == "__main__":
    main()
