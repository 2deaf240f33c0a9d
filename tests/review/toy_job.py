"""A job with no model. "pizza" becomes the entity and "crust" becomes "rice"; the score is the text's "[0.4]".

The result of a text that ends in "?" is declined.
"""

import argparse
import io
import re
from dataclasses import dataclass

from spacy_smerti.cli.files import add_file_options, run_file
from spacy_smerti.core.edits import Edit, splice
from spacy_smerti.jobs.task import Task
from spacy_smerti.jobs.task_kinds import EXCHANGING, REWRITING

FILLS = {"crust": "rice", "oven": "cold counter", " very": ""}


@dataclass(frozen=True)
class Toy(Task):
    def load(self, *, needs_goal, keep_docs):
        return lambda orders: [[self._outcome(order.text, order.settings[self.kind.goal])] for order in orders]

    def _outcome(self, text, goal):
        words = re.finditer("|".join(["pizza", *FILLS]), text)
        edits = [
            Edit(*word.span(), FILLS.get(word[0], goal), "fill" if word[0] in FILLS else "entity") for word in words
        ]
        score = re.search(r"\[([\d.]+)\]", text)
        outcome = self.kind.outcome(splice(text, edits), "ok" if edits else "no_candidate", edits)
        if text.endswith("?"):
            outcome = self.kind.outcome(text, "no_fit")._replace(suggestion=outcome.text)
        return outcome._replace(goal=goal, score=score and float(score[1]))


def run(arguments, goals=("sushi",), rewriting=False):
    parser = argparse.ArgumentParser()
    parser.set_defaults(json=False, gpu_id=None)
    add_file_options(parser)
    task = Toy(REWRITING if rewriting else EXCHANGING, goals, keep_unchanged=True)
    run_file(task, parser.parse_args(arguments), io.BytesIO())
