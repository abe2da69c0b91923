"""Named columns are matched by name. tests/peers repeats this with real data frames."""

import copy
import pickle
import random
import sys
from collections import namedtuple
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron.averaged import AveragedPerceptron
from perceptron.evaluation import Standardizer, mean_absolute_error, train_test_split
from perceptron.multiclass import MulticlassPerceptron, OneVsRest
from perceptron.pipeline import Pipeline
from perceptron.separability import decide

from ..support.helpers import FakeDataFrame, clause, format_state, round_trip_json
from ..support.strategies import SEEDS

X, Y = [[3, 0], [0, 3], [4, 1], [1, 5]], [1, -1, 1, -1]
NAMED = FakeDataFrame(X, "ab")
SWAPPED = FakeDataFrame([[b, 9, a] for a, b in X], ["b", "more", "a"])


class FakeSeries:
    """Imitates one row of a pandas data frame."""

    ndim, iloc = 1, None

    def __init__(self, **values):
        self.index, self.tolist = list(values), lambda: list(values.values())


def fit_classifiers():
    scaler = Standardizer().fit(X)
    inner = SignPerceptron().fit(scaler.transform(X), Y)
    return [
        SignPerceptron().fit(NAMED, Y),
        ThresholdPerceptron().fit(NAMED, [1, 0, 1, 0]),
        AveragedPerceptron().partial_fit(NAMED, Y),
        MulticlassPerceptron().fit(NAMED, Y),
        OneVsRest(SignPerceptron).fit(NAMED, Y),
        Pipeline(scaler, inner, ["no", "yes"], ["a", "b"], "y", ["a", "b", "y"]),
    ]


@clause("I2")
@pytest.mark.parametrize(
    "load", [lambda model: model, round_trip_json], ids=["as fitted", "loaded"]
)
@pytest.mark.parametrize("model", fit_classifiers(), ids=lambda model: model.kind)
def test_frame_matches_by_name_and_list_by_position(model, load):
    model = load(model)
    expected = model.predict(X)
    assert model.predict(SWAPPED) == expected != model.predict([x[::-1] for x in X])
    assert model.decision_function(SWAPPED) == model.decision_function(X)
    rows = [FakeSeries(b=b, a=a) for a, b in X]
    assert list(map(model.predict_one, rows)) == model.predict(rows) == expected
    assert model.predict(FakeDataFrame(X, range(2))) == expected  # as made from an array
    for columns, message in [("ac", "no column 'b'"), ("aba", "no single column 'a'")]:
        with pytest.raises(ValueError, match=message):
            model.predict(FakeDataFrame([[1] * len(columns)], columns))


@clause("I2")
@pytest.mark.parametrize(
    "trainer", [SignPerceptron, AveragedPerceptron, MulticlassPerceptron]
)
def test_partial_fit_keeps_names_and_fit_resets_them(trainer):
    model, reference = trainer(), trainer()
    for instance, rows in (
        (model, [FakeSeries(a=True, b=2), FakeSeries(b=7, a=9)]),
        (reference, [[1, 2], [9, 7]]),
    ):
        instance.learn_one(rows[0], 1)
        instance.learn_one(rows[1], -1)
    model.partial_fit(SWAPPED, Y).learn_one(FakeSeries(b=-1, a=8), -1.0)
    reference.partial_fit(X, Y).learn_one([8, -1], -1)
    assert format_state(model.partial_fit([FakeSeries(b=8, a=0)], [1])) == format_state(
        reference.partial_fit([[0, 8]], [1])
    )
    assert (model.to_dict()["format"], model.to_dict()["names"]) == (2, ["a", "b"])
    assert model.fit(FakeDataFrame(X, "cd"), Y).to_dict()["names"] == ["c", "d"]
    assert model.fit(X, Y).to_dict() == reference.fit(X, Y).to_dict()


@clause("I2")
def test_standardizer_matches_by_name():
    scaler = Standardizer()
    expected = scaler.fit_transform(NAMED)
    assert round_trip_json(scaler).transform(SWAPPED) == expected
    assert scaler.transform_one(FakeSeries(b=0, a=3)) == expected[0]


@clause("I2")
def test_integer_column_names_are_matched():
    model = SignPerceptron().fit(FakeDataFrame(X, [0, 1]), Y)
    assert (
        model.predict(FakeDataFrame([x[::-1] for x in X], [1, 0]))
        == model.predict(NAMED)
        == Y
    )


@pytest.mark.parametrize(
    "model", [SignPerceptron(), OneVsRest(SignPerceptron), MulticlassPerceptron()]
)
def test_labels_may_be_a_one_column_frame(model):
    y = FakeDataFrame([[t] for t in Y], "y")
    assert model.fit(X, y).predict(X) == Y
    assert (model.score(X, y), mean_absolute_error(y, Y)) == (1, 0)
    with pytest.raises(ValueError, match="y must be a list or one column"):
        model.fit(X, NAMED)


def test_unknown_frame_type_is_rejected():
    unknown = type("Unknown", (list,), {"columns": ["a", "b"]})([[1, 2], [3, 4]])
    with pytest.raises(TypeError, match="a frame of pandas, polars or Arrow"):
        SignPerceptron().fit(unknown, [1, 1])


@clause("I2")
@pytest.mark.parametrize(
    "make", [SignPerceptron, MulticlassPerceptron, lambda: OneVsRest(SignPerceptron)]
)
def test_split_rows_keep_their_names(make):
    # a bool makes the check copy the rows
    frame = FakeDataFrame([[True, 0], *X[1:]] * 3, "ab")
    parts = train_test_split(frame, Y * 3)
    assert parts == train_test_split(frame.rows, Y * 3)
    X_train, X_test, y_train, y_test = pickle.loads(pickle.dumps(parts))
    assert isinstance(X_train, list)
    assert make().fit(X_train, y_train).predict(SWAPPED) == Y
    assert (
        make().fit(FakeDataFrame([x[::-1] for x in X], "ba"), Y).predict(X_test) == y_test
    )
    assert Standardizer().fit(X_train).to_dict()["names"] == ["a", "b"]


@clause("I2")
def test_extended_split_rows_match_by_position():
    X_train, _, y_train, _ = train_test_split(FakeDataFrame(X * 3, "ab"), Y * 3)
    for x in X_train:
        x.append(1)
    assert "names" not in round_trip_json(SignPerceptron().fit(X_train, y_train)).to_dict()


@clause("I2")
@pytest.mark.parametrize("first", [0, 1])
def test_generated_names_fall_back_to_position(first):
    generated = FakeDataFrame(X, [f"column_{first}", f"column_{first + 1}"])
    assert SignPerceptron().fit(NAMED, Y).predict(generated) == Y
    assert SignPerceptron().fit(generated, Y).predict(NAMED) == Y


def test_lazy_frame_is_rejected():
    lazy = type("Lazy", (), {"collect_schema": None, "collect": None})()
    with pytest.raises(TypeError, match=r"X is a lazy frame: call its collect\(\) first"):
        SignPerceptron().fit(lazy, [1])


@clause("I2", "P1")
def test_series_index_of_rows_is_not_feature_names():
    rows = FakeSeries(**dict(zip("pqrs", X, strict=True)))
    assert round_trip_json(SignPerceptron().fit(rows, Y)).to_dict() == (
        SignPerceptron().fit(X, Y).to_dict()
    )
    assert SignPerceptron().fit(NAMED, Y).predict(rows) == Y


def keep_frame(frame):
    return frame


def to_split_rows(frame):
    """Return the rows that `train_test_split` makes of `frame`, in their original order."""
    first, second, a, b = train_test_split(frame, range(len(frame.rows)))
    return [x for _, x in sorted(zip(a + b, first + second, strict=True))]


def to_series_rows(frame):
    return [FakeSeries(**dict(zip(frame.columns, x, strict=True))) for x in frame.rows]


FORMS = [
    keep_frame,
    to_split_rows,
    to_series_rows,
    lambda frame: list(map(namedtuple("Row", frame.columns)._make, frame.rows)),
    lambda frame: iter(to_split_rows(frame)),
    lambda frame: tuple(map(copy.copy, to_split_rows(frame)[:])),
    lambda frame: to_split_rows(frame)[:2] + to_series_rows(frame)[2:],
]
MODELS = [
    lambda: SignPerceptron(weights=[1.0, 2.0, 3.0]),
    lambda: ThresholdPerceptron(epochs=3),
    lambda: AveragedPerceptron(epochs=3),
    lambda: MulticlassPerceptron(epochs=3),
    lambda: OneVsRest(lambda: AveragedPerceptron(epochs=3)),
    Standardizer,
]


def collect_results(model, rows, single_rows, y):
    """Return the result of each method that takes rows, and then the serialized model."""
    actual = []
    for name in (
        "predict",
        "decision_function",
        "transform",
        "score",
        "loss",
        "partial_fit",
    ):
        if method := getattr(model, name, None):
            labels = [y] if name in ("score", "loss", "partial_fit") else []
            actual.append(repr(method(rows(), *labels)))
    for name in ("predict_one", "transform_one"):
        actual += map(getattr(model, name), single_rows) if hasattr(model, name) else []
    actual += map(model.learn_one, single_rows, y) if hasattr(model, "learn_one") else []
    return actual, model.to_dict()


@clause("I2")
@settings(max_examples=settings().max_examples // 5)
@given(SEEDS)
def test_column_order_changes_no_result(seed):
    rng = random.Random(seed)
    rows = [[rng.uniform(-9, 9) for _ in "abc"] for _ in range(4)]
    order = rng.choice([[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]])
    frame = FakeDataFrame(rows, "abc")
    reordered = FakeDataFrame(
        [[x[j] for j in order] for x in rows], ["abc"[j] for j in order]
    )
    for form in FORMS:
        single_rows = list(
            to_split_rows(reordered) if form is keep_frame else form(reordered)
        )
        for make in MODELS:
            y = [1, getattr(make(), "negative", -1)] * 2
            labels = [] if make is Standardizer else [y]
            model = make().fit(form(frame), *labels)
            expected = collect_results(make().fit(frame, *labels), lambda: rows, rows, y)
            assert expected[1]["names"] == list("abc")
            assert (
                collect_results(model, lambda f=form: f(reordered), single_rows, y)
                == expected
            )
        scaler, inner = Standardizer().fit(rows), AveragedPerceptron().fit(rows, y)
        pipeline = Pipeline(scaler, inner, ["no", "yes"], list("abc"), "y", list("abcy"))
        expected = collect_results(pipeline, lambda: rows, rows, y)
        assert (
            collect_results(pipeline, lambda f=form: f(reordered), single_rows, y)
            == expected
        )
    mixed = to_split_rows(frame)[:2] + to_split_rows(reordered)[2:]
    assert (
        SignPerceptron().fit(mixed, y).to_dict() == SignPerceptron().fit(frame, y).to_dict()
    )
    assert decide(mixed, y) == decide(rows, y)


@clause("I2")
@pytest.mark.parametrize("form", [to_split_rows, to_series_rows])
@pytest.mark.parametrize("label", [1, -1], ids=["a correct row", "a mistake"])
def test_learn_one_takes_names_from_a_row(form, label):
    model = SignPerceptron(weights=[1.0, 1.0])
    with pytest.raises(ValueError, match="of length 2"):
        model.learn_one(form(SWAPPED)[0], label)
    assert "names" not in model.to_dict()
    assert model.learn_one(form(NAMED)[0], label) == (label < 0)
    assert model.to_dict()["names"] == ["a", "b"]


@clause("I2")
def test_arrow_generated_names_fall_back_to_position():
    assert SignPerceptron().fit(NAMED, Y).predict(FakeDataFrame(X, ["f0", "f1"])) == Y


@clause("I2")
def test_record_is_matched_by_name():
    fields = {"dtype": SimpleNamespace(names=("b", "a")), "ndim": 0}
    record = type("Record", (), {**fields, "tolist": lambda _: (0, 3)})()
    assert SignPerceptron().fit(NAMED, Y).predict_one(record) == 1


@clause("I2")
@pytest.mark.parametrize("trainer", [SignPerceptron, AveragedPerceptron])
def test_weights_carry_their_names_into_a_new_model(trainer):
    old = round_trip_json(trainer().fit(NAMED, Y))
    model = SignPerceptron(weights=old.weights, bias=old.bias, learning_rate=2)
    assert round_trip_json(model).score(SWAPPED, Y) == 1
    assert model.fit(SWAPPED, Y).weights == old.weights
    assert "names" not in SignPerceptron(weights=list(old.weights)).to_dict()


@clause("I2")
def test_named_tuple_goes_by_position_in_a_copy_without_dataframes(monkeypatch):
    model = SignPerceptron().fit(NAMED, Y)
    monkeypatch.setitem(sys.modules, "perceptron._desktop", None)
    assert model.predict_one(namedtuple("Row", "b a")(3, 0)) == 1
    assert type(model.weights) is list
