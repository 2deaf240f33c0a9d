"""Move requests to a neighbouring domain with a glossary, and by plain string replacement, for a blind reading.

    python benchmarks/glossaries.py REQUESTS.jsonl DOMAIN FOLDER [--rows 100] [--preset fast]

REQUESTS has CLINC150's training split, with `text` and the intent as `label`. FOLDER gets the files that
blind_reading.py takes: cases.jsonl, then strings.jsonl, smerti.jsonl, and unfiltered.jsonl, which is as with
min_score=0. The glossaries are model-written, before any output was seen. Only `banking` is for tuning.
"""

import argparse
import random
import re
from pathlib import Path

import srsly

import spacy_smerti
from spacy_smerti.training.editor.cases import text_key

EDITOR = Path(__file__).parent.parent / "editor"
DOMAINS = {
    "flights": (
        "book_flight flight_status lost_luggage carry_on",
        {"flight": "train", "fly": "travel", "airline": "railway", "airport": "station", "plane": "train"},
    ),
    "restaurants": (
        "restaurant_reservation restaurant_suggestion restaurant_reviews how_busy accept_reservations "
        "confirm_reservation cancel_reservation",
        {"restaurant": "hotel", "table": "room", "eat": "stay", "dinner": "lodging", "food": "accommodation"},
    ),
    "banking": (
        "transfer transactions balance freeze_account pay_bill bill_balance bill_due account_blocked order_checks",
        {"bank": "library", "account": "membership", "bill": "fine", "check": "voucher", "pay": "settle"},
    ),
}


def replace_strings(text: str, glossary: dict[str, str]) -> str:
    """Whole words in any case, with a plural s."""
    terms = "|".join(map(re.escape, sorted(glossary, key=len, reverse=True)))
    return re.sub(rf"\b({terms})(s?)\b", lambda match: glossary[match[1].lower()] + match[2], text, flags=re.IGNORECASE)


def draw(requests: list[dict], intents: list[str], glossary: dict[str, str], count: int) -> list[str]:
    """Requests that hold a term, and that neither the editor nor its score learnt from."""
    seen = {key for path in EDITOR.rglob("*.txt") for key in re.findall(r"(?m)^@(\w+)", path.read_text("utf-8"))}
    texts = sorted({row["text"] for row in requests if row["label"] in intents})
    random.Random(0).shuffle(texts)
    texts = [text for text in texts if replace_strings(text, glossary) != text and text_key(text) not in seen]
    if len(texts) < count:
        raise SystemExit(f"Only {len(texts)} requests of {', '.join(intents)} can be drawn, not {count}.")
    return texts[:count]


def unfiltered(row: dict) -> str:
    return row["smerti_suggestion"] or row["replaced"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("requests", type=Path)
    parser.add_argument("domain", choices=DOMAINS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--preset", default="default")
    arguments = parser.parse_args()
    intents, glossary = DOMAINS[arguments.domain]
    texts = draw(list(srsly.read_jsonl(arguments.requests)), intents.split(), glossary, arguments.rows)
    moved = spacy_smerti.replace(texts, glossary=glossary, preset=arguments.preset)
    terms = ", ".join(f"{old} > {new}" for old, new in glossary.items())
    files = {
        "cases": [{"text": text, "entity": terms} for text in texts],
        "strings": [{"replaced": replace_strings(text, glossary)} for text in texts],
        "smerti": moved,
        "unfiltered": [row | {"replaced": unfiltered(row)} for row in moved],
    }
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        srsly.write_jsonl(arguments.folder / f"{name}.jsonl", rows)


if __name__ == "__main__":
    main()
