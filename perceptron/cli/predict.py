"""`perceptron predict`: one line for each row of a CSV file."""

from argparse import Namespace

from . import loaded_model
from .arguments import build_source
from .parsing.messages import format_line_numbers
from .parsing.prediction_input import WARNING_Z_SCORE, PredictionInput
from .report import print_input_warnings
from .terminal import Progress, escape_control_characters, print_error


def run_predict(args: Namespace) -> int:
    """Print each row's label, or ? for a missing value.

    An invalid row prevents all output.
    """
    model = loaded_model.load_model(args.model)
    label_texts = [escape_control_characters(str(label)) for label in model.schema.labels]
    predictions = []
    with Progress() as progress:
        prediction_input = PredictionInput(build_source(args, progress), model.schema)
        for line, _, x in prediction_input:
            try:
                predictions.append(
                    "?" if x is None else label_texts[model.predict_index(x)]
                )
            except OverflowError as error:
                prediction_input.table.raise_error(
                    f"{error}: correct the line, or delete it", line
                )
    print_input_warnings(prediction_input, "printed ? there")
    if reason := prediction_input.describe_unit_mismatch():
        print_error(
            f"{prediction_input.table.text.name}: {reason}: is the file in other units?"
        )
    elif extremes := [
        f"{name} on {format_line_numbers(lines, 20)}"
        for name, lines in prediction_input.iter_extreme_values()
    ]:
        print_error(
            f"{prediction_input.table.text.name}: over {WARNING_Z_SCORE} standard "
            "deviations from the training mean, so the label may be wrong: "
            f"{'; '.join(extremes)}. If a number means a missing value, name it in "
            "--missing"
        )
    print("\n".join(predictions))
    return 0
