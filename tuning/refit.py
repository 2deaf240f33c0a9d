"""Refit the coefficients in spacy_smerti/tasks/coefficients.json, and print each model's held-out accuracy.

    python tuning/refit.py [--only slots words opinions flips]

`slots` and `words` fit the preset `fast`, on the model-written cases.jsonl. `opinions` and `flips` fit the rewriter, on
the model-labelled reviews.jsonl and flips.jsonl. The second of each pair builds on the first.
"""

import argparse
import json
from pathlib import Path

from examples import Examples, read
from fitting import as_yes_or_no, fit_choice, held_out_accuracy
from review_examples import ReviewExamples

from spacy_smerti.tasks import fitted

EXCHANGE_STAGES = ("slots", "words")
STAGES = (*EXCHANGE_STAGES, "opinions", "flips")
READ_ALONE = ["background", "tone", "old_tone", "tone_before", "fall", "gain"]


def names_in(groups: list[list], but: list[str] | tuple = ()) -> list[str]:
    names = dict.fromkeys(name for group in groups for features, _ in group for name in features)
    return [name for name in names if name not in but]


def problems(stage: str, found: list) -> dict[str, tuple[list[list], list[str]]]:
    """The groups and the features of each model that a stage fits."""
    if stage == "slots":
        return {"slot_by_likeness": (found, names_in(found, ["promise"]))}
    if stage == "opinions":
        return {"opinion": (found, names_in(found))}
    groups = as_yes_or_no(found)
    if stage == "flips":
        return {"flip_by_wording": (groups, names_in(groups, READ_ALONE)), "flip": (groups, names_in(groups))}
    return {"stale_by_vectors": (groups, names_in(groups))}


def refit(stage: str, found: list) -> None:
    for model, (groups, names) in problems(stage, found).items():
        solvable = [group for group in groups if any(is_right for _, is_right in group)]
        fitted.COEFFICIENTS[model] = fit_choice(solvable, names)
        print(f"{model}: {held_out_accuracy(solvable, names):.3f} right of {len(solvable)}", flush=True)
    path = Path(fitted.__file__).with_name("coefficients.json")
    path.write_text(json.dumps(fitted.COEFFICIENTS, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
    stages = parser.parse_args().only
    for stage in stages:
        examples = Examples(read("cases.jsonl")) if stage in EXCHANGE_STAGES else ReviewExamples()
        refit(stage, list(getattr(examples, stage)()))


if __name__ == "__main__":
    main()
