"""Any sequence of method calls, compared with naive.py."""

import json

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from perceptron import from_dict

from ..naive import NaivePerceptron
from ..support.helpers import (
    TRAINERS,
    clause,
    convert_labels,
    fit_and_get_status,
    format_state,
)
from ..support.strategies import TENTHS, labeled_datasets

DATASETS = labeled_datasets(TENTHS | st.integers(-3, 3), feature_counts=(2, 2), max_rows=4)


class TrainerMachine(RuleBasedStateMachine):
    def __init__(self, kind):
        super().__init__()
        self.kind = kind

    @initialize(rate=st.sampled_from([1, 0.1]), shuffle=st.booleans(), batch=st.booleans())
    def create_models(self, rate, shuffle, batch):
        parameters = {"epochs": 9, "batch": batch}
        if self.kind == "sign":
            parameters = {"max_epochs": 9, "margin": rate * 2 * batch}
        options = {"learning_rate": rate, "shuffle": shuffle, "seed": 3, **parameters}
        self.model = TRAINERS[self.kind](**options)
        self.naive = NaivePerceptron(self.kind, 2, **options)

    @rule(data=DATASETS)
    def fit(self, data):
        X, y = data[0], convert_labels(self.kind, data[1])
        assert fit_and_get_status(self.model, X, y) == self.naive.fit(X, y)

    @rule(data=DATASETS)
    def partial_fit(self, data):
        X, y = data[0], convert_labels(self.kind, data[1])
        assert self.model.partial_fit(X, y) is self.model
        self.naive.partial_fit(X, y)

    @rule(data=DATASETS)
    def learn_one(self, data):
        x, y = data[0][0], convert_labels(self.kind, data[1])[0]
        assert self.model.learn_one(x, y) is self.naive.learn_one(x, y)

    @rule()
    def save_and_load(self):
        self.model = from_dict(json.loads(json.dumps(self.model.to_dict())))

    @invariant()
    def check_models_agree(self):
        if self.naive.states:
            assert format_state(self.model) == format_state(self.naive)
            assert self.kind == "sign" or self.model.errors == self.naive.errors
        else:
            assert self.model.weights is None


@clause("R7", "P1")
@pytest.mark.parametrize("kind", TRAINERS)
def test_any_call_sequence_matches_naive(kind):
    run_state_machine_as_test(
        lambda: TrainerMachine(kind),
        settings=settings(stateful_step_count=12),
    )
