"""Print the report of `perceptron train`: anomalies, training and accuracy."""

from collections import Counter
from typing import NamedTuple

from .fitting import ConfusionMatrix, TrainingResult
from .parsing.dataset import Dataset
from .parsing.messages import format_count, format_line_numbers, format_list
from .report import format_percentage, print_field
from .terminal import print_line, print_table

MAX_LISTED_FEATURES = 40
MAX_LISTED_VALUES = 3


class Evaluation(NamedTuple):
    """A model's training labels, its number of test rows, and its results on those."""

    y_train: list[int]
    row_count: int  # including the rows with a sentinel, which are not in `confusion`
    confusion: ConfusionMatrix


def print_anomalies(result: TrainingResult, data: Dataset) -> None:
    """Print the sentinels and the outliers of each feature."""
    sentinel_lines, outlier_lines = [], []
    if declared := sorted(data.table.missing_values.numbers):
        sentinel_lines.append(f"every feature: {format_values(declared)}, from --missing")
    for j, column in result.anomalies.items():
        name = data.table.names[data.features[j]]
        if column.sentinels:
            lines = format_line_numbers([data.lines[i] for i in column.sentinel_rows], 20)
            sentinel_lines.append(f"{name}: {format_values(column.sentinels)} on {lines}")
        if counts := Counter(data.X[i][j] for i in column.outlier_rows):
            values = [value for value, _ in counts.most_common()]
            lines = format_line_numbers([data.lines[i] for i in column.outlier_rows], 20)
            text = f"{name}: {format_values(values)} on {lines}"
            if repeated := [v for v in values[:MAX_LISTED_VALUES] if counts[v] > 1]:
                option = format_values(repeated).replace(" ", "")
                text += f"; if a repeated value means missing, add --missing {option}"
            outlier_lines.append(text)
    print_field("Sentinels", *truncate_lines(sentinel_lines))
    print_field("Outliers", *truncate_lines(outlier_lines))
    if any(column.outlier_rows for column in result.imputed.values()):
        print_field("", "imputed with the label's median, for training only")
    elif outlier_lines:
        print_field("", "kept unmodified for training")


def format_values(values: list[float]) -> str:
    """Return the first few `values`, in a form that parses to the same floats."""
    return format_list([repr(v).removesuffix(".0") for v in values], MAX_LISTED_VALUES)


def truncate_lines(lines: list[str]) -> list[str]:
    """Return the first few `lines` and a count of the rest, or "none"."""
    excess = len(lines) - MAX_LISTED_FEATURES
    return lines[:MAX_LISTED_FEATURES] + [f"and {excess:,} more"] * (excess > 0) or ["none"]


def print_training_summary(result: TrainingResult, data: Dataset) -> None:
    """Print how the saved model was trained, and its training accuracy."""
    config, confusion = result.config, result.confusion
    kind = f"{config.trainer} perceptron{', one-vs-rest' if len(config.tasks) > 1 else ''}"
    margin = "" if config.trainer == "threshold" else f", margin {config.margin:g}"
    print_field("Trained", f"{kind}{margin}, on all {len(data.X):,} rows")
    for task, counts in result.history.items():
        noun, epochs = config.update_noun, format_count(len(counts), "epoch")
        last = format_count(counts[-1], noun) if counts[-1] else f"no {noun}s"
        print_field("", f"{task}: the last of {epochs} had {last}")
    accuracy = f"{count_correct(confusion):,} of {confusion.total():,} rows"
    print_field("Model", f"training accuracy {accuracy}")
    print_sentinel_count(len(data.X) - confusion.total(), "more row")
    predicted_classes = {prediction for _, prediction in confusion}
    if unused := [name for k, name in enumerate(data.labels) if k not in predicted_classes]:
        print_field(
            "", f"on these rows it never predicts {format_list(unused, len(unused))}"
        )


def print_accuracy(labels: list[str], evaluation: Evaluation, is_held_out: bool) -> None:
    """Print the accuracy of `evaluation`, and that of its majority class."""
    y_train, row_count, confusion = evaluation
    total, rows = confusion.total(), "training rows (none held out, so this is optimistic)"
    if is_held_out:
        rows = f"held-out rows, by a model of the other {len(y_train):,}"
    accuracy = format_percentage(count_correct(confusion), total)
    print_field("Accuracy", f"{accuracy} on {total:,} {rows}")
    if is_held_out:
        print_sentinel_count(row_count - total, "more held-out row")
    majority = max(range(len(labels)), key=Counter(y_train).__getitem__)
    majority_count = sum(n for (label, _), n in confusion.items() if label == majority)
    baseline = format_percentage(majority_count, total)
    print_field("Baseline", f"{baseline} by always predicting {labels[majority]}")


def print_sentinel_count(row_count: int, noun: str) -> None:
    """Print that `row_count` rows were not evaluated, unless it is 0."""
    if row_count:
        print_field("", f"{format_count(row_count, noun)} with a sentinel: no label")


def print_confusion_matrix(labels: list[str], confusion: ConfusionMatrix) -> None:
    """Print `confusion`, with one row for each true label."""
    print_line()
    print_line("Confusion matrix:")
    indexes = range(len(labels))
    body = [[labels[a], *(str(confusion[a, b]) for b in indexes)] for a in indexes]
    print_table([["true \\ predicted", *labels], *body])


def count_correct(confusion: ConfusionMatrix) -> int:
    """Return the sum of the diagonal of `confusion`."""
    return sum(
        count for (label, predicted), count in confusion.items() if label == predicted
    )
