"""Validate, sort and serialize class labels."""

from .._classes.serialization import validate_type
from ..evaluation import validate_class_labels
from ..linalg import raise_invalid_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._classes import hints as t

MAX_FLOAT_CLASSES = 10  # if some are not integers
CONTINUOUS_TARGET_ADVICE = (
    "like a continuous target. Bin them into classes or, if they "
    "are classes, pass them as text"
)


def sort_unique_labels(labels: "t.Iterable[t.Any]") -> "list[t.Any]":
    """Return the distinct `labels`, sorted. Raise TypeError if they are not comparable."""
    try:
        return sorted(set(labels))
    except TypeError as error:
        reason = error
    raise_invalid_value("the labels", "sortable", reason, TypeError)


def validate_labels(argument: object, row_count: int) -> "list[t.Any]":
    """Return `argument` as `row_count` sortable labels.

    Raise ValueError for a continuous target.
    """
    y = validate_class_labels(argument, row_count)
    if is_continuous_target(sort_unique_labels(y), row_count):
        raise ValueError(
            "y has %d different floats in %d rows, %s"
            % (len(set(y)), row_count, CONTINUOUS_TARGET_ADVICE)
        )
    return y


def merge_classes(classes: "list[t.Any]", y: "t.Sequence[t.Any]") -> "list[t.Any]":
    """Return the sorted union of `classes` and `y`.

    Raise ValueError for a continuous target.
    """
    merged = sort_unique_labels(classes + list(y))
    floats = select_floats(merged)
    if len(floats) > max(MAX_FLOAT_CLASSES, len(select_floats(classes))) and has_decimals(
        floats
    ):
        raise ValueError(
            "the labels would be %d different floats, %s"
            % (len(floats), CONTINUOUS_TARGET_ADVICE)
        )
    return merged


def select_floats(classes: "t.Sequence[object]") -> "list[float]":
    """Return those of `classes` that are floats."""
    return [label for label in classes if type(label) is float]


def has_decimals(floats: "t.Sequence[float]") -> bool:
    """Return whether any of `floats` has a fractional part."""
    return any(label % 1 for label in floats)


def is_continuous_target(classes: "t.Sequence[object]", row_count: int) -> bool:
    """Return whether `classes` has too many floats for `row_count` rows."""
    floats = select_floats(classes)
    if has_decimals(floats):
        return has_too_many_float_classes(len(floats), row_count)
    return len(floats) > 20 and 4 * len(floats) > row_count


def has_too_many_float_classes(class_count: int, row_count: int) -> bool:
    """Return whether `class_count` labels, some not integers, are a continuous target."""
    return class_count > MAX_FLOAT_CLASSES or (
        class_count > 5 and 4 * class_count > row_count
    )


def convert_nested(label: "t.Any", old_type: "type[t.Any]", new_type: type) -> "t.Any":
    """Convert each `old_type` in `label` to `new_type`, since JSON has no tuples."""
    return (
        new_type(convert_nested(v, old_type, new_type) for v in label)
        if isinstance(label, old_type)
        else label
    )


def encode_classes(classes: "t.Sequence[t.Any]") -> "list[t.Any]":
    """Return `classes` as the serialized field "classes"."""
    return [convert_nested(label, tuple, list) for label in classes]


def decode_classes(saved: object, name: str, class_count: int) -> "list[t.Any]":
    """Return the classes in the field `saved`.

    Raise ValueError unless there are `class_count`, sorted.
    """
    classes = [
        convert_nested(label, list, tuple) for label in validate_type(saved, name, list)
    ]
    if (
        len(classes) != class_count
        or sort_unique_labels(validate_class_labels(classes, class_count)) != classes
    ):
        raise_invalid_value(name, "%d labels, sorted" % class_count, classes)
    return classes
