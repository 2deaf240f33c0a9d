"""`smerti augment`."""

from argparse import Namespace
from typing import IO, Any

from ..core.errors import SmertiError
from ..core.settings import PRESETS
from ..jobs.paths import check_paths, is_folder, is_stream
from ..jobs.runner import Job
from .files import add_job_options, run_with_progress


def add_command(commands: Any) -> None:
    summary = "Add new versions to a .spacy training set, with each labelled entity or span replaced by another."
    parser = commands.add_parser("augment", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=_run, stopped="It goes on from here with --resume.")
    add = parser.add_argument
    add("input", metavar="IN", help="a .spacy file, or a folder of them")
    add("output", metavar="OUT", help="a .spacy file, or a new folder/ for shards")
    add("--entities-file", metavar="FILE", help="a table of entity, label and pronouns (default: the entities of IN)")
    add("--n-variants", type=int, default=1, metavar="N", help="the most new versions of each text (default: 1)")
    add("--share", type=float, default=1.0, metavar="R", help="of a text's entities to replace (default: 1)")
    add("--min-score", type=float, default=0.5, metavar="S", help="drop versions that score less (default: 0.5)")
    add("--seed", type=int, default=0, metavar="N", help="picks the entities (default: 0)")
    add("--preset", choices=PRESETS, help="as for replace; fast with --min-score 0 needs no causal LM")
    add("--pipeline", metavar="NAME_OR_DIR", help="a spaCy pipeline, with or without smerti (default: en_core_web_sm)")
    add("--gpu-id", type=int, metavar="N", help="run on this GPU")
    add_job_options(parser)


def _run(options: Namespace, results: IO[bytes]) -> None:
    if not options.input or is_stream(options.input):
        raise SmertiError("IN is read more than once, so it can't be a pipe. Give a .spacy file, or a folder of them.")
    if not (options.output.endswith(".spacy") or is_folder(options.output)):
        raise SmertiError(f"spacy train can't read {options.output!r}. End OUT in .spacy, or in / for a new folder.")
    check_paths([options.input, *filter(None, [options.entities_file])], options.output, options.html)
    if options.gpu_id is not None and options.gpu_id < 0:
        options.gpu_id = None
    from ..jobs.augmenting import AUGMENTING, Augmenting
    from ..jobs.entity_pool import make_pool
    from ..jobs.versions import Versions, swapping_settings

    settings = swapping_settings(options.min_score, options.preset)
    pool = make_pool(options.input, options.entities_file, options.pipeline)
    versions = Versions(pool, options.n_variants, options.share, options.seed)
    task = Augmenting(AUGMENTING, (), settings, options.pipeline, options.gpu_id, versions=versions)
    job = Job(task, options.input, options.output, input_format="spacy", html=options.html, resume=options.resume)
    run_with_progress(job, options, results)
