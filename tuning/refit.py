"""Refit the coefficients in spacy_smerti/tasks/coefficients.json, and print each model's held-out accuracy.

    python tuning/refit.py [--only slots words]

They are those of the preset `fast`, fitted on the model-written cases.jsonl. `words` builds on `slots`.
"""

import argparse
import json
from pathlib import Path

from examples import Examples, read
from fitting import as_yes_or_no, fit_choice, held_out_accuracy

from spacy_smerti.tasks import fitted

STAGES = ("slots", "words")


def names_in(groups: list[list], but: list[str] | tuple = ()) -> list[str]:
    names = dict.fromkeys(name for group in groups for features, _ in group for name in features)
    return [name for name in names if name not in but]


def problems(stage: str, found: list) -> dict[str, tuple[list[list], list[str]]]:
    """The groups and the features of each model that a stage fits."""
    if stage == "slots":
        return {"slot_by_likeness": (found, names_in(found, ["promise"]))}
    groups = as_yes_or_no(found)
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
        refit(stage, list(getattr(Examples(read("cases.jsonl")), stage)()))


if __name__ == "__main__":
    main()
