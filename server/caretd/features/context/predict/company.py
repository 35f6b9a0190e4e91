"""Whether each of some names is called in code like the cursor's, and in files like its own."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.predict.lookalikes import Lookalikes
from caretd.features.context.predict.model import Column
from caretd.features.context.predict.tally import distinct, rarest_within
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import Field

_MAX_POSTINGS = 8000


def company_of(
    snapshot: Snapshot, path: str, names: list[str], uses: NDArray[np.int64], lookalikes: Lookalikes
) -> dict[str, Column]:
    """A column for each feature. `uses` counts each name's postings; the commonest are not looked up."""
    numbers = {name: at for at, name in enumerate(names)}
    rows = np.array([numbers[name] for name in names], np.intp)  # namesakes share one
    unique = np.array(list(numbers.values()), np.intp)
    asked = unique[rarest_within(uses[unique], _MAX_POSTINGS)]
    hits = snapshot.find(Field.REFERENCE, [names[at] for at in asked.tolist()], skip=path)
    row = asked[hits.which]

    def total(owners: NDArray[np.integer], values: Column | None = None) -> Column:
        return np.bincount(owners, values, len(names))[rows].astype(float)

    at_place = lookalikes.strength_at(hits.files, hits.places)
    in_stretch = lookalikes.strength_around(hits.files, hits.places)
    pairs = distinct(hits.files.astype(np.int64) << 32 | row)
    user = pairs & 0xFFFFFFFF
    relatedness, files, found = lookalikes.related.strength_of(pairs >> 32), total(user), total(row)
    return {
        "in_lookalikes": total(row, at_place**4) ** 0.25,
        "near_lookalikes": total(row, in_stretch**4) ** 0.25,
        "mostly_near_lookalikes": total(row, in_stretch) / (found + 1),
        "in_related_files": np.log1p(3 * total(user, relatedness**3)),
        "mostly_in_related_files": total(user, relatedness) / (files + 1),
        "files_using": np.log1p(files),
        "one_file_using": (files == 1).astype(float),
        "too_common": ((found == 0) & (uses > 20)).astype(float),
    }
