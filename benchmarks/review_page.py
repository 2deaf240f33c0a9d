"""Time the review page in headless Chromium, on a small job and a large one. It needs no model.

python benchmarks/review_page.py --rows 50000
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import chromium
from playwright.sync_api import Page

from spacy_smerti import Edit
from spacy_smerti.core.edits import splice

SMALL_JOB = 2_000
PRESSES = 30
TEXT = "We ordered a pizza for table {}, and the crust was thin, though the oven had only just been lit that evening."
# From the moment of a key press to the end of the frame that shows its outcome.
STOPWATCH = """() => addEventListener("keydown", ({ timeStamp }) => {
  const drawn = new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.answered = drawn.then(() => performance.now() - timeStamp);
}, true)"""


def write_results(path: Path, count: int) -> None:
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            source, entity = number // 2 + 1, ("sushi", "taco")[number % 2]
            text = TEXT.format(source)
            changes = [("pizza", entity, "entity"), ("crust", "rice", "fill"), ("oven", "grill", "fill")]
            edits = [Edit(text.index(old), text.index(old) + len(old), new, kind) for old, new, kind in changes]
            row = {"id": source, "label": rng.choice(["good", "bad"]), "text": text, "replaced": splice(text, edits)}
            row |= {"edits": [edit._asdict() for edit in edits], "status": "ok", "source_row": source}
            row |= {"replacement": entity, "variant": 1, "smerti_score": round(rng.random(), 3)}
            print(json.dumps(row), file=file)


def time_keys(page: Page, keys: str) -> str:
    times = []
    for key in (keys * PRESSES)[:PRESSES]:
        page.keyboard.press(key)
        times.append(page.evaluate("window.answered"))
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


def measure(page: Page, folder: Path, count: int) -> None:
    results, html = folder / "results.jsonl", folder / f"{count}.html"
    write_results(results, count)
    start = time.perf_counter()
    command = [sys.executable, "-m", "spacy_smerti.cli", "review", results, "--html", html]
    subprocess.run(command, check=True, capture_output=True)
    print(f"{count:,} rows\n  smerti review: {time.perf_counter() - start:.1f} s, {html.stat().st_size / 1e6:.0f} MB")
    start = time.perf_counter()
    page.goto(html.as_uri(), timeout=0)
    page.wait_for_selector("[aria-current]")
    print(f"  opening: {time.perf_counter() - start:.1f} s")
    page.evaluate(STOPWATCH)
    print(f"  keep, reject, undo a fill, undo, move: {time_keys(page, 'ax1uj')}")
    page.select_option("#decision", "Undecided")
    page.select_option("#order", "random")
    page.fill("#find", "evening")
    page.keyboard.press("Escape")
    page.evaluate("window.answered")
    print(f"  the same, filtered and sorted: {time_keys(page, 'ax1uj')}")
    page.select_option("#decision", "All")
    page.click("#settle")
    print(f"  the same, with every row decided: {time_keys(page, 'ax1uj')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=50_000)
    args = parser.parse_args()
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for count in (SMALL_JOB, args.rows):
            measure(browser.new_page(), Path(folder), count)


if __name__ == "__main__":
    main()
