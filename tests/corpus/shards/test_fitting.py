"""Best fit puts each document in one row, and leaves little room."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenry.corpus.shards.fitting import best_fit


@given(st.data(), st.integers(1, 60), st.none() | st.integers(0, 2**64 - 1))
def test_each_document_is_in_one_row_and_no_later_one_would_fit_there(data, width, seed):
    lengths = np.array(data.draw(st.lists(st.integers(0, width))), np.uint32)
    order, bounds = best_fit(lengths.copy(), width, seed)
    assert sorted(order) == np.flatnonzero(lengths).tolist()
    assert (bounds[0], bounds[-1]) == (0, len(order))
    for start, end in pairwise(bounds):
        gap = width - int(lengths[order[start:end]].sum())
        assert 0 <= gap < lengths[order[end:]].min(initial=width)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, count: random.lognormal(6, 0.8, count),
        lambda random, count: random.normal(200, 20, count),
        lambda random, count: random.uniform(300, 700, count),
        lambda random, count: random.uniform(1, 2048, count),
    ],
)
def test_rows_are_over_98_percent_full(draw):
    lengths = draw(np.random.default_rng(0), 20_000).clip(1, 2048).astype(np.uint32)
    _, bounds = best_fit(lengths.copy(), 2048, 0)
    assert lengths.sum() > 0.98 * 2048 * (len(bounds) - 1)
