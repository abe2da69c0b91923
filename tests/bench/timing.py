"""Data, a clock and a table for the benchmark. They run on any Python."""

import math
import random
import time

ROUNDS = 5


def read_clock():
    return time.ticks_us() / 1e6 if hasattr(time, "ticks_us") else time.perf_counter()


def generate_dataset(
    row_count, feature_count, margin=0.0, noise=0.0, center=0.0, draw=None
):
    """Return rows labeled by a random hyperplane, with a fraction `noise` flipped."""
    draw = draw or (lambda: random.uniform(-1, 1))
    hyperplane = [random.uniform(-1, 1) for _ in range(feature_count)]
    size = math.sqrt(sum(p * p for p in hyperplane))
    X, y = [], []
    while len(X) < row_count:
        x = [draw() for _ in hyperplane]
        side = sum(p * q for p, q in zip(hyperplane, x)) / size + 0.1
        if abs(side) > margin:
            X.append([v + center for v in x] if center else x)
            y.append(1 if (side > 0) != (random.random() < noise) else -1)
    return X, y


def measure_best_times(jobs, rounds=ROUNDS):
    """Time the jobs in turn, round after round, and return the best time of each."""
    best = {}
    for _ in range(rounds):
        for name, job in jobs.items():
            if best.get(name, 0) < 1.5:  # a job this long is timed once
                start = read_clock()
                job()
                best[name] = min(best.get(name, 1e9), read_clock() - start)
    return best


def compare_jobs(work, shapes):
    """Print each peer's time over ours, by shape and as a geometric mean."""
    ratios = {}
    print("\n" + work)
    for shape, jobs in shapes:
        best = measure_best_times(jobs)
        ours = best.pop("ours")
        if "NumPy loop" in best:
            best["faster loop"] = min(best["list loop"], best["NumPy loop"])
        for name in best:
            ratios.setdefault(name, []).append(best[name] / ours)
        cells = ["%s %.2fx" % (name, best[name] / ours) for name in sorted(best)]
        print("  %-34s %9.2f ms  %s" % (shape, 1000 * ours, ", ".join(cells)))
    means = [
        "%s %.2fx" % (name, math.exp(sum(map(math.log, values)) / len(values)))
        for name, values in sorted(ratios.items())
    ]
    print("  geometric mean: " + ", ".join(means))
