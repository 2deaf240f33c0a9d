"""`smerti augment`."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from typing import IO, Any

from ..core.errors import SmertiError
from ..core.settings import PRESETS
from ..files.formats import FORMATS
from ..files.training_sets import TrainingReader, make_training_writer
from ..jobs.paths import check_paths, is_stream
from ..jobs.runner import Job, output_format
from ..jobs.task import Task
from ..jobs.task_kinds import EXCHANGING
from .files import add_job_options, run_with_progress


def add_command(commands: Any) -> None:
    summary = "Add new versions to a training set, with each labelled entity or span replaced by another."
    parser = commands.add_parser("augment", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=_run, stopped="It goes on from here with --resume.")
    add = parser.add_argument
    add("input", metavar="IN", help="a .spacy file or a folder of them, CoNLL, or rows of tokens and ner_tags")
    add("output", metavar="OUT", help="a file, or a new folder/ for .spacy shards")
    label = "replace only these entities, which the pipeline finds in texts that have no labels; repeatable"
    add("--label", action="append", default=[], metavar="LABEL", help=label)
    add("--no-originals", action="store_true", help="write only the new versions")
    add("--entities-file", metavar="FILE", help="a table of entity, label and pronouns (default: the entities of IN)")
    add("--n-variants", type=int, default=1, metavar="N", help="the most new versions of each text (default: 1)")
    add("--share", type=float, default=1.0, metavar="R", help="of a text's entities to replace (default: 1)")
    add("--min-score", type=float, default=0.5, metavar="S", help="drop versions that score less (default: 0.5)")
    add("--seed", type=int, default=0, metavar="N", help="picks the entities (default: 0)")
    add("--preset", choices=PRESETS, help="as for replace; fast with --min-score 0 needs no causal LM")
    add("--pipeline", metavar="NAME_OR_DIR", help="a spaCy pipeline, with or without smerti (default: en_core_web_sm)")
    add("--gpu-id", type=int, metavar="N", help="run on this GPU")
    add = parser.add_argument_group("files").add_argument
    add("--tag-names", metavar="O,B-PER,...", help="the tags that numbers in ner_tags stand for, from 0")
    add("--text-field", default="text", metavar="NAME", help="the column that holds a plain text (default: text)")
    add("--input-format", choices=FORMATS, help="when the name doesn't tell, as for CoNLL in a .txt file")
    add("--output-format", choices=FORMATS, help="likewise")
    add("--encoding", metavar="NAME", help="of the input, if it isn't UTF-8, UTF-16 or Windows-1252")
    add_job_options(parser)


def _run(options: Namespace, results: IO[bytes]) -> None:
    if not options.input or is_stream(options.input):
        raise SmertiError("IN is read more than once, so it can't be a pipe. Give a file, or a folder of shards.")
    check_paths([options.input, *filter(None, [options.entities_file])], options.output, options.html)
    if options.gpu_id is not None and options.gpu_id < 0:
        options.gpu_id = None
    names = [name.strip() for name in options.tag_names.split(",")] if options.tag_names else []
    reader = partial(TrainingReader, tag_names=names, is_plain=bool(options.label))
    files = {name: getattr(options, name) for name in ("text_field", "input_format", "encoding", "html", "resume")}
    job = Job(Task(EXCHANGING), options.input, options.output, **files, reader=reader, writer=make_training_writer)
    with job.open_input() as opened:
        format = _output_format(options, opened.format)
    run_with_progress(replace(job, output_format=format), options, results, _task)


def _output_format(options: Namespace, input_format: str) -> str:
    # CoNLL often goes by .txt.
    is_conll = input_format == "conll" and options.output.endswith(".txt")
    format = output_format(options.output, options.output_format or ("conll" if is_conll else None), input_format)
    if input_format == "spacy" and format != "spacy":
        raise SmertiError(f"{options.output!r} would lose annotation. End OUT in .spacy, or in / for a new folder.")
    if format == "json" and options.no_originals:
        raise SmertiError("--no-originals can't write one JSON list. End OUT in .jsonl.")
    return format


def _task(job: Job, options: Namespace) -> Task:
    from ..jobs.augmenting import AUGMENTING, Augmenting, golds_of
    from ..jobs.entity_pool import EntityPool, make_pool
    from ..jobs.versions import Versions, swapping_settings

    settings, labels = swapping_settings(options.min_score, options.preset), tuple(options.label)
    # Checks the flags before the corpus is read.
    versions = Versions(EntityPool((), by_category=False), options.n_variants, options.share, options.seed)
    reader: Any = job.open_input()
    with reader:
        golds = golds_of(reader, options.pipeline, options.gpu_id, finds_entities=bool(labels))
        versions = replace(versions, pool=make_pool(job.input, options.entities_file, options.pipeline, golds, labels))
    own = {"labels": labels, "has_originals": not options.no_originals, "tag_names": reader.tag_names}
    return Augmenting(AUGMENTING, (), settings, options.pipeline, options.gpu_id, versions=versions, **own)
