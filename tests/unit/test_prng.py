"""The pseudorandom number generator, the shuffle and the random initial weights."""

import statistics
from collections import Counter
from itertools import islice

from hypothesis import example, given
from hypothesis import strategies as st

from perceptron._classes import prng

from .. import naive
from ..support.helpers import SmallInt, clause

SEEDS = st.integers(0, 2**70)


@clause("G1", "G2", "G3")
def test_generator_reproduces_documented_values():
    assert list(islice(naive.iter_random_states(0, 0), 3)) == [
        1029259740,
        435014425,
        335336974,
    ]
    assert prng.generate_permutation(8, 0, 1) == [4, 0, 1, 3, 2, 5, 7, 6]
    assert prng.generate_normal_values(2, 0) == [-2789 / 6553600, 79234 / 6553600]


@clause("G1", "G2", "G3")
@given(SEEDS, st.integers(0, 10**6))
@example(naive.M - 1, 0)
@example(naive.M, naive.M - 1)
@example(1073709091, 1)  # hashes to MODULUS - 1, the maximum state
def test_generator_matches_naive(seed, stream):
    assert prng.generate_permutation(20, seed, stream) == naive.shuffle_indexes(
        20, seed, stream
    )
    assert prng.generate_normal_values(3, seed) == naive.generate_normals(3, seed)


@clause("G1")
@given(st.integers(1, naive.M - 1))
@example(33056)
@example(naive.M - 1)
def test_generator_stays_within_31_bits(s):
    for result in (
        prng.advance_state(SmallInt(s)),
        prng.derive_initial_state(SmallInt(s), SmallInt(s // 2)),
    ):
        assert type(result) is SmallInt
        assert 0 < result < naive.M


@clause("G2")
def test_permutations_are_nearly_uniform():
    for orders in (
        [prng.generate_permutation(4, seed, 1) for seed in range(2400)],
        [prng.generate_permutation(4, 0, epoch) for epoch in range(2400)],
    ):
        counts = Counter(map(tuple, orders))
        assert len(counts) == 24
        assert sum((n - 100) ** 2 / 100 for n in counts.values()) < 49.7  # chi-square, 0.1%


@clause("G3")
def test_initial_weights_are_nearly_normal():
    by_seed = [prng.generate_normal_values(1, seed)[0] for seed in range(2000)]
    for values in (prng.generate_normal_values(2000, 0), by_seed):
        assert abs(statistics.fmean(values)) < 0.0007
        assert 0.0095 < statistics.pstdev(values) < 0.0105
        assert 0.65 < sum(abs(v) < 0.01 for v in values) / 2000 < 0.72
        assert abs(statistics.correlation(values[1:], values[:-1])) < 0.07
