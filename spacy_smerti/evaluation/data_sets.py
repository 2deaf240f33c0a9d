"""A corpus by data set. Baselines are fitted, and test entities picked, for each apart."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import SmertiError
from ..files import read_rows
from ..training.sources import TEXT_FIELDS, Record, read_records

logger = logging.getLogger("spacy_smerti")

# Each gets three saved pipelines and a column of the report, so more is likely a `source` that means something else.
MAX_DATA_SETS = 50
WHOLE_CORPUS = "all"


def read_data_sets(paths: Sequence[Path]) -> dict[str, list[Record]]:
    """A row's data set is its `source`, which prepared splits have, or else its file."""
    data_sets: dict[str, list[Record]] = defaultdict(list)
    for path in paths:
        bad = []
        for row, record in zip(read_rows(path, text_fields=TEXT_FIELDS), read_records(path), strict=True):
            if record.problem:
                bad.append(record)
                continue
            data_sets[data_set_name(str(row.get("source") or path.name))].append(record)
            if len(data_sets) > MAX_DATA_SETS:
                raise SmertiError(
                    f"The corpus has more than {MAX_DATA_SETS} data sets. Join its files, or rename its field `source`."
                )
        if bad:
            logger.warning("%s: skipped %d rows, first line %d, as %s.", path, len(bad), bad[0].line, bad[0].problem)
    if not data_sets:
        raise SmertiError(f"The corpus has no texts. Put them in a field named one of: {', '.join(TEXT_FIELDS)}.")
    return dict(sorted(data_sets.items()))


def data_set_name(source: str) -> str:
    """`train_yelp.jsonl` and `yelp-test.csv` are both `yelp`. The name is safe as a folder's."""
    parts = re.findall(r"[^\W_]+", source.partition(".")[0].lower())
    return "_".join(part for part in parts if part not in ("train", "dev", "test"))[:60] or WHOLE_CORPUS
