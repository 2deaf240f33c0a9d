"""`smerti baselines`, `smerti entities` and `smerti cases`: what an evaluation needs from a corpus."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ..core.errors import SmertiError
from ..jobs.paths import refuse_overwriting
from .console import say, titled_bar
from .evaluate import whole_number

_PIPELINE_HELP = "the spaCy pipeline that tags the corpus (default: en_core_web_sm)"


def add_commands(commands: Any) -> None:
    summary = "Fit NWN-STEM, GWN-STEM and W2V-STEM on each data set of a training corpus."
    add = _command(commands, "baselines", summary, _fit).add_argument
    add("--output", type=Path, required=True, metavar="DIR", help="for the pipelines, as BASELINE/DATA_SET")
    add("--stand-in", type=_pair, action="append", default=[], metavar="NAME=TITLE", help="for a word WordNet lacks")
    add("--pipeline", metavar="NAME_OR_DIR", help=_PIPELINE_HELP)
    add("--seed", type=whole_number(0), default=0, metavar="N")

    summary = "Pick test entities from each data set of a test corpus, into a table that you may edit."
    add = _command(commands, "entities", summary, _pick).add_argument
    add("--output", type=Path, required=True, metavar="FILE", help="a table; one that exists is left as it is")
    add("--per-pos", type=whole_number(1), default=10, metavar="N", help="words of each part of speech (default: 10)")
    add("--lexicon", type=Path, metavar="FILE", help="opinion words: Hu and Liu's zip, or one on each line")
    add("--pipeline", metavar="NAME_OR_DIR", help=_PIPELINE_HELP)

    add = _command(commands, "cases", "Draw the lines of a test corpus that each entity is put in.", _draw).add_argument
    add("--entities", type=Path, required=True, metavar="FILE", help="rows of entity, and optionally pos and domain")
    add("--output", type=Path, required=True, metavar="FILE")
    add("--lines", type=whole_number(1), default=100, metavar="N", help="for each entity (default: 100)")
    add("--one-rate", action="store_true", help="give each line one of the four mask rates, not all of them")
    add("--seed", type=whole_number(0), default=0, metavar="N")


def _command(commands: Any, name: str, summary: str, run: Callable[[Namespace, IO[bytes]], None]) -> ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=run)
    parser.add_argument("corpus", type=Path, nargs="+", metavar="CORPUS", help="a prepared split, or files of texts")
    return parser


def _pair(value: str) -> tuple[str, str]:
    name, _, title = value.partition("=")
    if not name.isalpha() or not title.isalpha():
        raise ArgumentTypeError(f"{value!r} is not two words such as obama=president")
    return name, title


def _texts(options: Namespace) -> dict[str, Iterator[str]]:
    from ..evaluation.data_sets import read_data_sets

    def with_bar(name: str, records: list[Any]) -> Iterator[str]:
        yield from (record.text for record in titled_bar(name, len(records), records))

    return {name: with_bar(name, records) for name, records in read_data_sets(options.corpus).items()}


def _fit(options: Namespace, results: IO[bytes]) -> None:
    from ..jobs.loading import load_pipeline
    from ..training.baselines import fit_baselines

    texts = _texts(options)
    nlp = load_pipeline(options.pipeline, None)
    fit_baselines(nlp, texts, options.output, stand_ins=dict(options.stand_in), seed=options.seed)
    say(f"The baselines for {', '.join(texts)} are in {options.output}.")


def _pick(options: Namespace, results: IO[bytes]) -> None:
    from ..evaluation.entities import opinion_words, pick_entities
    from ..evaluation.saving import table_format, write_table
    from ..jobs.loading import load_pipeline
    from ..papers.stem.lines import tag_lines

    table_format(options.output)
    if options.output.exists():
        say(f"{options.output} is kept, as it may have been edited. Delete it to pick entities anew.")
        return
    data_sets, is_opinion = _texts(options), opinion_words(options.lexicon)
    nlp = load_pipeline(options.pipeline, None)
    rows = [
        {"entity": entity, "pos": pos, "domain": name, "count": count}
        for name, texts in data_sets.items()
        for entity, pos, count in pick_entities(list(tag_lines(nlp, texts)), is_opinion, options.per_pos)
    ]
    if not rows:
        raise SmertiError("The corpus has no word that could be a test entity. Give a larger one.")
    write_table(options.output, rows)
    say(f"{len(rows):,} entities are in {options.output}.")


def _draw(options: Namespace, results: IO[bytes]) -> None:
    from ..evaluation.cases import MAX_CASES, MIN_TOKENS, draw_cases
    from ..evaluation.data_sets import read_data_sets
    from ..evaluation.saving import table_format, write_table

    table_format(options.output)
    refuse_overwriting([*options.corpus, options.entities], [options.output])
    data_sets = read_data_sets(options.corpus)
    drawn = draw_cases(options.entities, data_sets, lines=options.lines, one_rate=options.one_rate, seed=options.seed)
    rows = list(islice(drawn, MAX_CASES + 1))
    if not rows:
        raise SmertiError(f"There are no cases. Give an entity, and lines of {MIN_TOKENS} tokens or more that lack it.")
    if len(rows) > MAX_CASES:
        raise SmertiError(f"That would be more than {MAX_CASES:,} cases. Lower --lines, or pass --one-rate.")
    write_table(options.output, rows)
    say(f"{len(rows):,} cases are in {options.output}.")
