"""A seeded pseudorandom number generator, for shuffling and for initial weights.

`random` differs between interpreters, so this is a Lehmer generator. No intermediate value
reaches 2**30, the limit of MicroPython's small integers on a 32-bit target.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import hints as t

MODULUS = 1073741789  # the prime 2**30 - 35, which is 32481 * 33057 + 17372


def advance_state(state: int) -> int:
    """Return 32481 * state % MODULUS, by Schrage's method, which has no large product."""
    return (32481 * (state % 33057) - 17372 * (state // 33057)) % MODULUS


def derive_initial_state(seed: int, stream: int) -> int:
    """Hash `seed` and `stream` to a state, so that adjacent seeds give unrelated values."""
    state = 0
    for word in (seed, stream):
        state ^= word % MODULUS
        for _ in range(4):
            state = advance_state((state ^ (state >> 15)) % (MODULUS - 1) + 1)
    return state


def generate_permutation(count: int, seed: int, stream: int) -> "list[int]":
    """Return range(count) as a list, after a Fisher-Yates shuffle."""
    order = list(range(count))
    state = derive_initial_state(seed, stream)
    for i in range(1, count):
        state = advance_state(state)
        j = state % (i + 1)
        order[i], order[j] = order[j], order[i]
    return order


def generate_normal_values(count: int, seed: int) -> "t.Vector":
    """Return `count` nearly normal values with mean 0 and standard deviation 0.01.

    Each is the sum of twelve uniform values.
    """
    values = []
    state = derive_initial_state(seed, 0)
    for _ in range(count):
        total = -6 * 65535
        for _ in range(12):
            state = advance_state(state)
            total += state % 65536
        values.append(total / 6553600)
    return values
