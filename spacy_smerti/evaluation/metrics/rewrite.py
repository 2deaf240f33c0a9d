"""The metrics of attribute rewriting (Logeswaran et al., 2018). All but perplexity run from 0 to 100.

BLEU and perplexity belong to a corpus and not to a line, so a line is scored as counts that add up.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy
from spacy.language import Language

from ...core.errors import SmertiError
from ...english.words.measuring import space_tokens
from ...files.rows import parse_label
from ...jobs.loading import only_rewriter
from ..judges import FLUENCY, AttributeJudge, Judges
from ..texts import check_columns, normalised

MAX_ORDER = 4


def attribute_accuracy(targets: Sequence[str], outputs: Sequence[str], judge: AttributeJudge) -> float:
    """The percentage of outputs in which the judge finds their target."""
    check_columns(targets, outputs)
    judge.check_targets(targets)
    return 100 * float(numpy.mean(_are_targets(targets, judge.classify(*normalised(outputs)))))


def bleu(outputs: Sequence[str], references: Sequence[str | Sequence[str]], order: int = MAX_ORDER) -> float:
    """Corpus BLEU, with a reference or a list of them for each output. With the inputs as those, it is self-BLEU."""
    check_columns(outputs, references)
    if order not in range(1, MAX_ORDER + 1) or any(not isinstance(own, str) and not len(own) for own in references):
        raise SmertiError(f"BLEU takes an order from 1 to {MAX_ORDER}, and at least one reference for each output.")
    return _bleu_of(numpy.sum(list(map(_bleu_counts, outputs, references)), axis=0), order)


def g_score(accuracy: Any, bleu: Any) -> Any:
    """The geometric mean of attribute accuracy and BLEU against references, as numbers or arrays."""
    return numpy.sqrt(numpy.multiply(accuracy, bleu))


def perplexity(outputs: Sequence[str], judge: str = FLUENCY) -> float:
    """For each subword of all the outputs, under the left-to-right language model of this hub name or folder."""
    return float(_perplexity_of(numpy.sum(_fluency(outputs, Judges(fluency=judge, content=None, tone=None)), axis=0)))


def round_trip_bleu(
    nlp: Language, texts: Sequence[str], labels: Sequence[str], targets: Sequence[str]
) -> tuple[float, float]:
    """BLEU-1 and BLEU-4 against the texts, once `nlp` has rewritten each to its target and back to its label."""
    check_columns(texts, labels, targets)
    only_rewriter(nlp)
    returned = texts
    for values in (targets, labels):
        docs = list(map(nlp.make_doc, returned))
        for doc, value in zip(docs, values, strict=True):
            doc._.target_attribute = value
        returned = [doc._.rewritten for doc in nlp.pipe(docs)]
    return bleu(returned, texts, 1), bleu(returned, texts)


def score_lines(lines: Sequence[tuple[Any, Mapping[str, Any]]], judges: Judges) -> list[dict[str, Any]]:
    """The counts of each case with its output. Those that it gives no ground for are left out."""
    outputs = [output["rewritten"] for _, output in lines]
    verdicts = _are_targets([case.target for case, _ in lines], judges.judge("attribute", *normalised(outputs)))
    fluency = _fluency(outputs, judges)
    scored = []
    for (case, output), text, has_target, in_context in zip(lines, outputs, verdicts, fluency, strict=True):
        counts = {
            "has_target": has_target,
            "changed": space_tokens(text) != space_tokens(case.text),
            "fluency": list(in_context),
            "self_bleu": _bleu_counts(text, case.text),
        }
        if case.references:
            counts["reference_bleu"] = _bleu_counts(text, case.references)
        if output["round_trip"] is not None:
            counts["round_trip_bleu"] = _bleu_counts(output["round_trip"], case.text)
        scored.append(counts)
    return scored


def figures(draws: numpy.ndarray, lines: Sequence[Mapping[str, Any]]) -> dict[str, numpy.ndarray]:
    """Each metric that all the lines have counts for, in each draw. A draw says how often it holds each line."""
    totals = {
        name: draws @ numpy.array([line[name] for line in lines], dtype=float)
        for name in lines[0]
        if all(name in line for line in lines)
    }

    def bleus(name: str, order: int = MAX_ORDER) -> numpy.ndarray:
        return numpy.array([_bleu_of(counts, order) for counts in totals[name]])

    found = {"accuracy": 100 * totals["has_target"] / draws.sum(axis=1)}
    if "reference_bleu" in totals:
        against_references = bleus("reference_bleu")
        found = {"g": g_score(found["accuracy"], against_references), **found, "reference_bleu": against_references}
    found["self_bleu"] = bleus("self_bleu")
    if "round_trip_bleu" in totals:
        found |= {f"round_trip_bleu_{order}": bleus("round_trip_bleu", order) for order in (1, MAX_ORDER)}
    found["perplexity"] = _perplexity_of(totals["fluency"].T)
    found["changed"] = 100 * totals["changed"] / draws.sum(axis=1)
    return found


def _are_targets(targets: Sequence[str], verdicts: Sequence[str]) -> list[bool]:
    return [verdict == parse_label(target) for verdict, target in zip(verdicts, targets, strict=True)]


def _fluency(outputs: Sequence[str], judges: Judges) -> list[tuple[float, int]]:
    (plain,) = normalised(outputs)
    return list(zip(judges.judge("fluency", plain), judges.judge("subwords", plain), strict=True))


def _perplexity_of(totals: numpy.ndarray) -> Any:
    log_probability, subwords = totals
    return numpy.exp(-log_probability / numpy.maximum(subwords, 1))


@cache
def _scorer() -> Any:
    from sacrebleu.metrics import BLEU

    # Only the counts of a line are used, but without `effective_order` sacrebleu warns about each.
    return BLEU(tokenize="none", force=True, effective_order=True)


def _bleu_counts(output: str, references: str | Sequence[str]) -> list[int]:
    """The lengths of the output and its nearest reference, its matching n-grams of each order, and all its n-grams."""
    references = [references] if isinstance(references, str) else references
    score = _scorer().sentence_score(space_tokens(output), list(map(space_tokens, references)))
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def _bleu_of(counts: numpy.ndarray, order: int) -> float:
    length, reference_length, *ngrams = map(round, counts.tolist())
    matches, totals = ngrams[:order], ngrams[MAX_ORDER : MAX_ORDER + order]
    return _scorer().compute_bleu(matches, totals, length, reference_length, "exp", max_ngram_order=order).score
