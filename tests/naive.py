"""A direct transcription of the specification. It imports nothing from the package."""

from fractions import Fraction

M = 2**30 - 35


def iter_random_states(seed, stream):
    s = 0
    for word in (seed, stream):
        s = s ^ (word % M)
        for _ in range(4):
            s = 32481 * ((s ^ (s // 2**15)) % (M - 1) + 1) % M
    while True:
        s = 32481 * s % M
        yield s


def shuffle_indexes(n, seed, stream):
    order = list(range(n))
    for i, s in zip(range(1, n), iter_random_states(seed, stream), strict=False):
        j = s % (i + 1)
        order[i], order[j] = order[j], order[i]
    return order


def generate_normals(count, seed):
    source = iter_random_states(seed, 0)
    return [
        (sum(next(source) % 65536 for _ in range(12)) - 393210) / 6553600
        for _ in range(count)
    ]


def compute_net_input(w, b, x):
    total = 0
    for j in range(len(w)):
        total = total + w[j] * x[j]
    return total + b


DEFAULTS = {
    "sign": {"learning_rate": 1, "max_epochs": 100_000, "max_updates": 1_000_000},
    "threshold": {"learning_rate": 0.01, "epochs": 100, "threshold": 0.5, "batch": False},
}
SHARED = {"weights": None, "bias": None, "shuffle": False, "seed": 0}


class NaivePerceptron:
    """Either trainer. `states` has (w, b) after every row visited."""

    def __init__(self, kind, feature_count, **parameters):
        self.kind, self.width = kind, feature_count
        self.parameters = {**DEFAULTS[kind], **SHARED, **parameters}
        self.reset_state()

    def reset_state(self):
        s, count = self.parameters, self.width + 1
        b, *w = [0] * count if self.kind == "sign" else generate_normals(count, s["seed"])
        self.weights = w if s["weights"] is None else list(s["weights"])
        self.bias = b if s["bias"] is None else s["bias"]
        self.updates, self.errors, self.converged, self.states = 0, [], False, []
        self.steps = []  # [epoch, row, w, b] after each update of an epoch

    @property
    def epochs_run(self):
        return len(self.errors)

    def predict_one(self, x):
        if self.kind == "sign":
            return 1 if compute_net_input(self.weights, self.bias, x) >= 0 else -1
        return (
            1
            if compute_net_input(self.weights, self.bias, x) >= self.parameters["threshold"]
            else 0
        )

    def compute_error(self, x, y):
        if self.kind == "sign":
            margin = self.parameters.get("margin", 0)
            return y if y * compute_net_input(self.weights, self.bias, x) <= margin else 0
        return y - self.predict_one(x)

    def apply_update(self, x, e):
        if e != 0:
            step = self.parameters["learning_rate"] * e
            self.weights = [self.weights[j] + step * x[j] for j in range(self.width)]
            self.bias = self.bias + step
            self.updates += 1
            self.converged = False
        self.states.append((self.weights, self.bias))
        return e != 0

    def learn_one(self, x, y):
        return self.apply_update(x, self.compute_error(x, y))

    def partial_fit(self, X, y):
        order = range(len(X))
        if self.parameters["shuffle"]:
            order = shuffle_indexes(len(X), self.parameters["seed"], self.epochs_run + 1)
        # lazily, so each uses the current state
        corrections = ((i, self.compute_error(X[i], y[i])) for i in order)
        if self.parameters.get("batch"):
            corrections = list(corrections)
        mistakes = 0
        for i, e in corrections:
            if self.apply_update(X[i], e):
                mistakes += 1
                self.steps.append([self.epochs_run + 1, i, self.weights, self.bias])
        self.errors.append(mistakes)
        self.converged = mistakes == 0
        return mistakes

    def fit(self, X, y):
        """Return how it ended: "done", "cycle" or "limit"."""
        s = self.parameters
        self.reset_state()
        if self.kind == "threshold":
            for _ in range(s["epochs"]):
                self.partial_fit(X, y)
            return "done"
        saved_state, next_save_epoch = (self.weights, self.bias), 1
        while self.partial_fit(X, y) > 0:
            if not s["shuffle"] and (self.weights, self.bias) == saved_state:
                return "cycle"
            if s["max_epochs"] is not None and self.epochs_run >= s["max_epochs"]:
                return "limit"
            if s["max_updates"] is not None and self.updates > s["max_updates"]:
                return "limit"
            if self.epochs_run == next_save_epoch:
                saved_state = (self.weights, self.bias)
                next_save_epoch = 2 * next_save_epoch
        return "done"


class NaiveAverager:
    """One hyperplane, as the weights and then the bias, and the mean of its states."""

    def __init__(self, feature_count):
        self.state = [0] * (feature_count + 1)
        self.sum = [0] * (feature_count + 1)
        self.summed = 0

    def compute_sum(self, visited):
        return [
            s + (visited - self.summed) * v
            for s, v in zip(self.sum, self.state, strict=True)
        ]

    def add_step(self, step, x, visited):
        self.sum, self.summed = self.compute_sum(visited), visited
        self.state = [
            v + step * value for v, value in zip(self.state, [*x, 1], strict=True)
        ]

    def compute_mean(self, visited):
        return [s / visited for s in self.compute_sum(visited)]


class NaiveAveragedPerceptron:
    """The averaged trainer, with one hyperplane, or the joint one, with one per class."""

    def __init__(self, kind, feature_count, **parameters):
        self.kind, self.width = kind, feature_count
        self.parameters = {"learning_rate": 1, "epochs": 10, "shuffle": True, "seed": 0}
        self.parameters.update(
            {"average": True} if kind == "multiclass" else {}, **parameters
        )

    def list_changes(self, x, label):
        """Return (hyperplane index, e) for each update that the row `x` causes."""
        scores = [
            compute_net_input(hyperplane.state[:-1], hyperplane.state[-1], x)
            for hyperplane in self.hyperplanes
        ]
        m = self.parameters.get("margin", 0)
        if self.kind == "averaged":
            return [(0, label)] if label * scores[0] <= m else []
        true_class = self.classes.index(label)
        others = [k for k in range(len(scores)) if k != true_class]
        # the first of a tie
        competing_class = max(others, key=lambda k: scores[k], default=None)
        is_close = others and scores[competing_class] + m >= scores[true_class]
        return [(true_class, 1), (competing_class, -1)] if is_close else []

    def fit(self, X, y):
        s = self.parameters
        self.classes = sorted(set(y)) if self.kind == "multiclass" else [1]
        self.hyperplanes = [NaiveAverager(self.width) for _ in self.classes]
        self.errors, visited = [], 0
        for epoch in range(1, s["epochs"] + 1):
            self.errors.append(0)
            for i in (
                shuffle_indexes(len(X), s["seed"], epoch) if s["shuffle"] else range(len(X))
            ):
                changes = self.list_changes(X[i], y[i])
                for k, e in changes:
                    self.hyperplanes[k].add_step(s["learning_rate"] * e, X[i], visited)
                self.errors[-1] += len(changes) > 0
                visited += 1
        self.final = [
            p.compute_mean(visited) if s.get("average", True) else p.state
            for p in self.hyperplanes
        ]
        self.weights, self.bias = [v[:-1] for v in self.final], [v[-1] for v in self.final]
        if self.kind == "averaged":
            self.weights, self.bias = self.weights[0], self.bias[0]
        self.updates, self.epochs_run = sum(self.errors), len(self.errors)
        return "done"

    def predict_one(self, x):
        scores = [compute_net_input(v[:-1], v[-1], x) for v in self.final]
        if self.kind == "averaged":
            return 1 if scores[0] >= 0 else -1
        return self.classes[scores.index(max(scores))]


def verify_certificate(verdict, X, y):
    """Return whether the certificate in `verdict` holds for `X` and `y`, in fractions."""
    Z = [
        [(1 if t == 1 else -1) * Fraction(v) for v in [*x, 1]]
        for x, t in zip(X, y, strict=True)
    ]
    if verdict.separable:
        v = [Fraction(value) for value in [*verdict.weights, verdict.bias]]
        return len(v) == len(Z[0]) and all(compute_net_input(v, 0, z) > 0 for z in Z)
    coefficients = verdict.overlap
    return (
        0 < len(coefficients) <= len(Z[0]) + 1
        and all(
            type(fraction) in (int, Fraction) and fraction > 0
            for fraction in coefficients.values()
        )
        and all(
            sum(u * Z[i][j] for i, u in coefficients.items()) == 0 for j in range(len(Z[0]))
        )
    )
