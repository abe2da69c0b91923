"""`perceptron check`: decide whether the labels of a CSV file are linearly separable."""

import textwrap
from argparse import Namespace

from ..separability import Verdict, decide_integer_points
from ..separability.verdict import format_bounds
from .arguments import build_source
from .parsing.dataset import Dataset, read_dataset
from .parsing.messages import format_line_numbers
from .report import print_dataset_summary
from .terminal import Progress, print_line

MULTICLASS_NOTE = (
    "A label that is not separable from the rest may still be learned. By default, train "
    "learns all labels jointly, and can then learn one that lies between two others."
)


def run_check(args: Namespace) -> int:
    """Print each verdict, for the exact decimals. Return 1 if any is "not separable"."""
    with Progress() as progress:
        data = read_dataset(build_source(args, progress), args.label, exact=True)
    data.X.clear()  # `points` has the same rows
    print_dataset_summary(data)
    scope = f", on the {len(data.y):,} complete rows" if data.dropped_lines else ""
    status = 0
    for positive, task in data.list_tasks():
        with Progress() as progress:
            progress.write_status(f"deciding {task}")
            verdict = decide_integer_points(data.points, [k == positive for k in data.y])
        print_line()
        print_line(f"{task}{scope}: {'separable' if verdict else 'not separable'}")
        for sentence in describe_verdict(verdict, data, positive):
            print_wrapped(sentence, "  ")
        status |= not verdict
    if status and len(data.labels) > 2:
        print_line()
        print_wrapped(MULTICLASS_NOTE, "")
    return status


def print_wrapped(sentence: str, indent: str) -> None:
    """Print `sentence`, wrapped to the width of a terminal, with `indent`."""
    for line in textwrap.wrap(sentence, 78):
        print_line(indent + line)


def describe_verdict(verdict: Verdict, data: Dataset, positive: int) -> list[str]:
    """Return sentences that explain `verdict`, with the line numbers of `data`."""
    if len(data.labels) == 1:
        return ["Every row has this label."]
    if not verdict.overlap:
        return [f"A hyperplane separates the unscaled rows. {format_bounds(verdict)}"]
    sentences = ["These rows contradict each other; no hyperplane separates them:"]
    for k in sorted({data.y[i] for i in verdict.overlap}, key=lambda k: (k != positive, k)):
        lines = [data.lines[i] for i in verdict.overlap if data.y[i] == k]
        sentences.append(f"{data.labels[k]}: {format_line_numbers(lines)}")
    return sentences
