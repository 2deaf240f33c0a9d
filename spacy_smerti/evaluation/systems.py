"""The systems to compare: a preset, a pipeline, a pipeline for each data set, or a file of outputs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, ClassVar, Protocol

from spacy.util import get_package_path, is_package, load_config, minibatch

from ..core.edits import Edit, splice
from ..core.errors import SmertiError
from ..core.settings import PRESETS
from ..files import Row, read_rows
from ..jobs.loading import DEFAULT_PIPELINE
from ..jobs.task import Task
from ..jobs.task_kinds import EXCHANGING, REWRITER, Order
from ..pipeline.defaults import ENCODER, MASKED_LM
from .cases import Case
from .metrics import WORD, has_entity

UNSUPPORTED = "unsupported"
# Cases between two steps of the progress bar.
BATCH_CASES = 64
_NAME = re.compile(r"\w[\w.+-]{0,63}")
_TOKEN = re.compile(rf"{WORD.pattern}|\S")

# The columns that `smerti replace` or `smerti rewrite` adds to a row.
Output = dict[str, Any]


class System(Protocol):
    def describe(self) -> Any:
        """Plain data that changes whenever the outputs may."""

    def model_names(self) -> set[str]:
        """The pretrained models that write its text, as far as they are known."""

    def run(self, cases: Sequence[Any]) -> Iterator[tuple[int, Output]]:
        """The output for each case with its index, in any order."""


@dataclass
class Pipelines:
    # For each data set. One that is alone takes all the cases.
    pipelines: dict[str | None, str]
    preset: str | None
    gpu_id: int | None

    def _task(self, pipeline: str) -> Task:
        return Task(EXCHANGING, (), {"preset": self.preset} if self.preset else {}, pipeline, self.gpu_id)

    def describe(self) -> Any:
        return [[data_set, self._task(pipeline).describe()] for data_set, pipeline in self.pipelines.items()]

    def model_names(self) -> set[str]:
        components = [pipe for pipeline in self.pipelines.values() for pipe in read_components(pipeline)]
        models = [model for pipe in components for model in pipe.values() if isinstance(model, dict)]
        names = {model["name"] for model in models if isinstance(model.get("name"), str)}
        # A pipeline with none of our components is given the default one.
        return names or {ENCODER["name"], MASKED_LM["name"]}

    def run(self, cases: Sequence[Case]) -> Iterator[tuple[int, Output]]:
        left = dict(enumerate(cases))
        for data_set, pipeline in self.pipelines.items():
            own = [index for index, case in left.items() if len(self.pipelines) == 1 or case.domain == data_set]
            engine: Any = own and self._task(pipeline).load(needs_goal=False, keep_docs=False)
            for batch in minibatch(own, BATCH_CASES):
                results = engine([_request(left.pop(index)) for index in batch])
                yield from ((index, variants[0].columns) for index, variants in zip(batch, results, strict=True))
        yield from ((index, _unsupported(case)) for index, case in left.items())


class OutputFile:
    """Someone else's outputs: a row for each case, in order."""

    # The column that holds them.
    field: ClassVar[str]

    def __init__(self, path: Path, cases: Sequence[Any]) -> None:
        rows = list(read_rows(path, text_fields=[self.field]))
        if len(rows) != len(cases):
            raise SmertiError(
                f"{path} has {len(rows):,} outputs for {len(cases):,} cases. Give one for each, in order; "
                f'a case that the system can\'t take has the status "{UNSUPPORTED}".'
            )
        self.path = path
        self._cases = cases
        self._outputs = []
        for row, case in zip(rows, cases, strict=True):
            try:
                self._outputs.append(self._read(row, case))
            except SmertiError as error:
                raise SmertiError(f"{path}, line {row.line}: {error}") from None

    def describe(self) -> Any:
        return self._outputs

    def model_names(self) -> set[str]:
        return set()

    def run(self, cases: Sequence[Any]) -> Iterator[tuple[int, Output]]:
        """The file's own cases come first. A sample after them has an output only if it is also among them."""
        yield from enumerate(self._outputs)
        known = dict(zip(self._cases, self._outputs, strict=True))
        for index in range(len(self._outputs), len(cases)):
            yield index, known.get(cases[index]) or self._unsupported(cases[index]) | {"status": "not_given"}

    def _read(self, row: Row, case: Any) -> Output:
        status = str(row.get("status") or "ok").strip().lower()
        if status == UNSUPPORTED:
            return self._unsupported(case)
        if row.problem:
            raise SmertiError(f'{row.problem}. Give each row its output under "{self.field}".')
        check_same("text", row.get("text"), case.text)
        return self._output(row, case, status)

    def _unsupported(self, case: Any) -> Output:
        raise NotImplementedError

    def _output(self, row: Row, case: Any, status: str) -> Output:
        raise NotImplementedError


class ExchangeFile(OutputFile):
    field = "replaced"

    def _unsupported(self, case: Case) -> Output:
        return _unsupported(case)

    def _output(self, row: Row, case: Case, status: str) -> Output:
        check_same("entity", row.get("entity"), case.entity)
        edits = read_edits(row, case.text, case.entity)
        return EXCHANGING.outcome(row.text, status, edits, str(row.get("masked") or row.text)).columns


def parse_systems(specs: Sequence[str], make_system: Callable[[str, str | None], System]) -> dict[str, System]:
    """Each is `[NAME=]WHAT[:PRESET]`."""
    systems: dict[str, System] = {}
    for spec in specs:
        name, _, what = spec.partition("=") if "=" in spec and not Path(spec).exists() else ("", "", spec)
        base, colon, ending = what.rpartition(":")
        what, preset = (base, ending) if colon and ending in PRESETS else (what, None)
        name = name or _name_of(what, preset)
        if not _NAME.fullmatch(name):
            raise SmertiError(f"{name!r} can't name a system. Write NAME={what}, with letters, digits, - and _.")
        if name.lower() in map(str.lower, systems):
            raise SmertiError(f"Two systems are called {name!r}. Name one of them, as in --system other={what}.")
        systems[name] = make_system(what, preset)
    return systems


def find_systems(folder: Path) -> list[str]:
    """The models and baselines that the project's commands saved in a folder."""
    models = [path for path in sorted(folder.glob("*/model-best")) if not _only_rewrites(str(path))]
    found = [*models, *sorted(folder.glob("baselines/*_stem"), reverse=True)]
    if not found:
        raise SmertiError(f"{folder} has no NAME/model-best and no baselines/. Give a folder such as training/main.")
    return list(map(str, found))


def is_pipeline(what: str) -> bool:
    return bool(what) and (Path(what, "config.cfg").is_file() or (not Path(what).exists() and is_package(what)))


def read_components(pipeline: str) -> list[dict[str, Any]]:
    """The config of each component of a saved or an installed pipeline, which is not loaded."""
    folder = get_package_path(pipeline) if is_package(pipeline) else Path(pipeline)
    configs = [
        load_config(path, interpolate=True) for path in [*folder.glob("config.cfg"), *folder.glob("*/config.cfg")]
    ]
    return [pipe for config in configs for pipe in config.get("components", {}).values()]


def _only_rewrites(pipeline: str) -> bool:
    factories = {pipe.get("factory") for pipe in read_components(pipeline)}
    return REWRITER in factories and factories.isdisjoint(EXCHANGING.factories)


def _name_of(what: str, preset: str | None) -> str:
    path = Path(what).absolute()
    name = path.parent.name if path.name == "model-best" else path.name.partition(".")[0]
    return re.sub(r"[^\w.+-]+", "_", f"{name}-{preset}" if preset else name)


def make_exchanger(what: str, preset: str | None, cases: Sequence[Case], gpu_id: int | None) -> System:
    path = Path(what)
    if what in PRESETS and not preset:
        return Pipelines({None: DEFAULT_PIPELINE}, what, gpu_id)
    if is_pipeline(what):
        return Pipelines({None: what}, preset, gpu_id)
    if what and (configs := sorted(path.glob("*/config.cfg"))):
        pipelines: dict[str | None, str] = {config.parent.name: str(config.parent) for config in configs}
        if len(pipelines) > 1 and not any(case.domain in pipelines for case in cases):
            raise SmertiError(
                f"{what} holds the pipelines {', '.join(map(str, pipelines))}, and no case has such a domain. "
                f"Name one of them, as in {configs[0].parent}."
            )
        return Pipelines(pipelines, preset, gpu_id)
    if path.is_file() and not preset:
        return ExchangeFile(path, cases)
    raise SmertiError(
        f"There is no system {what!r}. Give a preset ({', '.join(PRESETS)}), a pipeline's name or folder with an "
        "optional :PRESET, or a file of outputs."
    )


def _request(case: Case) -> Order:
    asked = {"entity": case.entity, "mask_rate": case.mask_rate, "instead_of": case.instead_of}
    return Order(case.text, asked)


def _unsupported(case: Case) -> Output:
    return EXCHANGING.outcome(case.text, UNSUPPORTED).columns


def check_same(name: str, stated: Any, expected: str) -> None:
    if stated is not None and str(stated).strip() != expected.strip():
        raise SmertiError(f"its {name} is not that of its case. Keep the cases' order.")


def read_edits(row: Row, text: str, entity: str | None) -> list[Edit]:
    return _stated_edits(row, text) or infer_edits(text, row.text, entity)


def _stated_edits(row: Row, text: str) -> list[Edit] | None:
    try:
        edits = [Edit(**edit) for edit in row.get("edits")]
        is_known = all(edit.kind in ("entity", "fill", "grammar") for edit in edits)
        return edits if is_known and splice(text, edits) == row.text else None
    except (TypeError, ValueError):
        return None


def infer_edits(text: str, output: str, entity: str | None) -> list[Edit]:
    """The words that differ, for a system that doesn't say what it changed. Case and spacing don't count."""
    old, new = list(_TOKEN.finditer(text)), list(_TOKEN.finditer(output))
    matcher = SequenceMatcher(None, [word[0].lower() for word in old], [word[0].lower() for word in new])
    edits = []
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            continue
        if old_end - old_start == new_end - new_start and " " not in (entity or ""):
            pairs = [([a], [b]) for a, b in zip(old[old_start:old_end], new[new_start:new_end], strict=True)]
        else:
            pairs = [(old[old_start:old_end], new[new_start:new_end])]
        for removed, added in pairs:
            words = output[added[0].start() : added[-1].end()] if added else ""
            if removed:
                start, end = removed[0].start(), removed[-1].end()
            else:
                start = end = old[old_start - 1].end() if old_start else 0
                words = f" {words}" if old_start else f"{words} "
            edits.append(Edit(start, end, words, "entity" if entity and has_entity(entity, words) else "fill"))
    return edits
