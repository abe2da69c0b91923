"""Train a standardized model: select the trainer, the epochs and the imputation."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from .. import NotConverged, SignPerceptron, ThresholdPerceptron
from .._classes.validation import ValidatedRows
from ..averaged import AveragedPerceptron
from ..evaluation import Standardizer
from ..multiclass import MulticlassPerceptron, OneVsRest
from .hyperplanes import predict_class_index
from .outliers import Anomalies, Row, find_anomalies, impute_medians
from .parsing.messages import format_count
from .terminal import Progress

if TYPE_CHECKING:
    from ..multiclass.one_vs_rest import BinaryModel
    from ..pipeline import Classifier

DEFAULT_EPOCHS, MIN_EPOCHS, MAX_EPOCHS = 10, 2, 2000
MAX_STEPS = 200_000  # rows visited; on a large file, more gain almost nothing
OPERATION_BUDGET = 2_000_000  # multiplications: about a tenth of a second

# The number of rows for each (true class, predicted class). An overflow predicts None.
type ConfusionMatrix = Counter[tuple[int, int | None]]


class TrainingConfig(NamedTuple):
    """A trainer, its epochs (None for its default), its margin, and its tasks' names."""

    trainer: str
    epochs: int | None
    margin: float
    tasks: list[str]
    may_drop_margin: bool  # if the user did not set it

    @property
    def update_noun(self) -> str:
        """What an epoch counts. With a margin, a correct row can cause an update too."""
        return "update" if self.margin else "mistake"


class TrainingResult(NamedTuple):
    """A fitted model, and how it was trained."""

    config: TrainingConfig
    standardizer: Standardizer
    model: Classifier
    history: dict[str, list[int]]  # each task's updates by epoch
    anomalies: Anomalies
    imputed: Anomalies  # those that were replaced for training
    confusion: ConfusionMatrix  # of the unmodified training rows that have no sentinel


class TrainingError(Exception):
    """The sign trainer did not converge. The arguments are the task and its epoch count."""


def make_training_config(
    shape: tuple[int, int],
    tasks: list[str],
    trainer: str | None = None,
    epochs: int | None = None,
    margin: float | None = None,
) -> TrainingConfig:
    """Return the options with their defaults for (rows, features) `shape` and `tasks`."""
    trainer = trainer or ("averaged" if len(tasks) == 1 else "multiclass")
    is_averaged = trainer in ("averaged", "multiclass")
    if epochs is None and is_averaged:
        epochs = compute_default_epochs(*shape, len(tasks))
    may_drop_margin = margin is None and is_averaged
    if may_drop_margin:
        margin = shape[1] + 1  # what one update adds to a typical row's net input
    tasks = ["all labels jointly"] if trainer == "multiclass" else tasks
    return TrainingConfig(trainer, epochs, margin or 0, tasks, may_drop_margin)


def compute_default_epochs(
    row_count: int, feature_count: int, hyperplane_count: int
) -> int:
    """Return ten epochs; more within OPERATION_BUDGET, and fewer beyond MAX_STEPS."""
    # The added constants are the overhead of each loop.
    affordable_steps = OPERATION_BUDGET // ((hyperplane_count + 1) * (feature_count + 4))
    step_count = min(max(DEFAULT_EPOCHS * row_count, affordable_steps), MAX_STEPS)
    return min(max(round(step_count / row_count), MIN_EPOCHS), MAX_EPOCHS)


def fit_best_model(
    config: TrainingConfig, X: Sequence[Row], y: Sequence[int], progress: Progress
) -> TrainingResult:
    """Run the whole training procedure on the rows `X` with classes `y` from 0.

    Return the first candidate with the highest balanced accuracy. Raise TrainingError
    if the sign trainer does not converge.
    """
    progress.write_status("finding outliers")
    anomalies = find_anomalies(X, y)
    anomalous = {i for a in anomalies.values() for i in a.sentinel_rows + a.outlier_rows}

    def fit_candidate(config: TrainingConfig, imputed: Anomalies) -> TrainingResult:
        rows = impute_medians(X, y, imputed)
        standardizer = Standardizer().fit_validated(rows)
        rows = [
            array("d", cast("list[float]", standardizer.scale_row(x)))
            for x in progress.iter_items(rows, len(X), "standardizing row")
        ]
        model, history = train_model(config, rows, y, progress)
        # Only an anomalous row can differ from the one that was standardized above.
        pairs = zip(y, map(model.classes.index, model.predict(rows)), strict=True)
        confusion = Counter[Any](pair for i, pair in enumerate(pairs) if i not in anomalous)
        result = TrainingResult(
            config, standardizer, model, history, anomalies, imputed, confusion
        )
        confusion.update(
            evaluate_model(
                result, [X[i] for i in anomalous], [y[i] for i in anomalous], progress
            )
        )
        return result

    if config.trainer == "sign":  # its guarantee is about the unmodified rows
        return fit_candidate(config, {})
    candidates = []
    if any(column.outlier_rows for column in anomalies.values()):
        only_sentinels = {j: a._replace(outlier_rows=[]) for j, a in anomalies.items()}
        with suppress(OverflowError):
            candidates.append(fit_candidate(config, only_sentinels))
    best = select_best([*candidates, fit_candidate(config, anomalies)])
    if config.may_drop_margin and min(compute_recalls(best), default=1) <= 1 / 2:
        # A margin can sacrifice a class that is close to the others, as in a wide AND.
        best = select_best([best, fit_candidate(config._replace(margin=0), best.imputed)])
    return best


def select_best(candidates: Iterable[TrainingResult]) -> TrainingResult:
    """Return the first of `candidates` with the highest balanced accuracy."""
    return max(candidates, key=lambda result: sum(compute_recalls(result)))


def compute_recalls(result: TrainingResult) -> list[float]:
    """Return the training accuracy of `result` on each class that it was evaluated on."""
    class_counts = Counter(label for label, _ in result.confusion.elements())
    return [result.confusion[k, k] / class_counts[k] for k in sorted(class_counts)]


def evaluate_model(
    result: TrainingResult, X: Sequence[Row], y: Sequence[int], progress: Progress
) -> ConfusionMatrix:
    """Return the confusion matrix of `result` on the rows of `X` that have no sentinel."""
    hyperplanes, confusion = result.model.get_hyperplanes(), Counter[Any]()
    pairs = iter_complete_rows(result, X, y)
    for x, label in progress.iter_items(pairs, len(X), "evaluating row"):
        prediction = None
        with suppress(OverflowError):
            prediction = predict_class_index(hyperplanes, result.standardizer.scale_row(x))
        confusion[label, prediction] += 1
    return confusion


def iter_complete_rows(
    result: TrainingResult, X: Sequence[Row], y: Sequence[int]
) -> Iterator[tuple[Row, int]]:
    """Yield each row of `X` with its class, unless it has a sentinel of `result`."""
    sentinels = [(j, value) for j, a in result.anomalies.items() for value in a.sentinels]
    for x, label in zip(X, y, strict=True):
        if not (sentinels and any(x[j] == value for j, value in sentinels)):
            yield x, label


def train_model(
    config: TrainingConfig, rows: Sequence[Row], y: Sequence[int], progress: Progress
) -> tuple[Classifier, dict[str, list[int]]]:
    """Train on the standardized `rows`.

    Return the model, and each task's updates by epoch. Raise TrainingError if the sign
    trainer does not converge.
    """
    model = make_model(config)
    if classes := model.classes:  # a binary trainer has fixed labels
        y = [classes[k] for k in y]
    history: dict[str, list[int]] = {}
    remaining_tasks, task = iter(config.tasks), ""

    def on_epoch(epoch: int, updates: int) -> None:
        nonlocal task
        if epoch == 1:
            task = next(remaining_tasks)
        history.setdefault(task, []).append(updates)
        progress.show_status(f"{task}: epoch {epoch:,}, {format_count(updates, 'update')}")

    progress.write_status("training: epoch 1")
    validated_rows: Any = ValidatedRows(rows)
    try:
        model.fit(validated_rows, y, on_epoch=on_epoch)
    except NotConverged as error:
        raise TrainingError(task, error.model.epochs_run) from error
    return model, history


def make_model(config: TrainingConfig) -> Classifier:
    """Return an unfitted model for `config`."""
    epoch_parameter = "max_epochs" if config.trainer == "sign" else "epochs"
    parameters: dict[str, Any] = {epoch_parameter: config.epochs} if config.epochs else {}
    parameters |= {"margin": config.margin} if config.margin else {}

    def make_binary_model() -> BinaryModel:
        if config.trainer == "sign":  # unshuffled, so that it can detect a cycle
            return SignPerceptron(**parameters)
        if config.trainer == "threshold":
            return ThresholdPerceptron(shuffle=True, **parameters)
        return AveragedPerceptron(**parameters)

    if config.trainer == "multiclass":
        return MulticlassPerceptron(**parameters)
    return OneVsRest(make_binary_model) if len(config.tasks) > 1 else make_binary_model()
