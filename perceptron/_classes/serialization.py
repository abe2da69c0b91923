"""The serialized format: built-in data with a format version and exact floats.

MicroPython's `json` can change a float by one ulp, which is enough to change later updates.
So each float is stored twice: as a readable value, and under "exact" as integers [m, e]
that mean m * 2**e. Loading uses the integers.

A model is written in the oldest format version that has all of its fields.
"""

import math

from ..linalg import raise_invalid_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import hints as t

FORMAT_VERSION = 3
MIN_VERSION_BY_FIELD = {"/names": 2, "/planes": 2, "/missing": 3, "/margin": 3}


def raise_invalid_field(
    name: str, reason: str = " is inconsistent with the other fields"
) -> "t.NoReturn":
    """Raise ValueError for the field `name` of a saved model."""
    raise ValueError("the saved model is invalid: %s%s" % (name, reason))


def read_field(
    fields: "t.Fields", name: str, validate: "t.Callable[..., t.T]", *arguments: object
) -> "t.T":
    """Return `validate(fields[name], name, *arguments)`.

    Raise ValueError if the field is missing or `validate` rejects it.
    """
    if name not in fields:
        raise_invalid_field(name, " is missing")
    try:
        return validate(fields[name], name, *arguments)
    except (TypeError, ValueError) as error:
        raise_invalid_field(str(error), "")


def validate_type(value: "t.Any", name: str, expected_type: type) -> "t.Any":
    """Return `value`, or raise ValueError if it is not an instance of `expected_type`."""
    if not isinstance(value, expected_type):
        raise_invalid_value(name, "a " + expected_type.__name__, value)
    return value


def validate_list(
    values: object, name: str, validate: "t.Callable[..., t.T]", *arguments: object
) -> "list[t.T]":
    """Return the list `values` with `validate` applied to each item."""
    return [
        validate(value, name, *arguments) for value in validate_type(values, name, list)
    ]


def map_leaves(
    value: "t.Any", function: "t.Callable[[t.Any, str], t.Any]", path: str = ""
) -> "t.Any":
    """Return a copy of nested dicts and lists, with `function(leaf, path)` as each leaf."""
    if isinstance(value, dict):
        return {
            key: map_leaves(value[key], function, "%s/%s" % (path, key)) for key in value
        }
    if isinstance(value, list):
        return [map_leaves(v, function, "%s/%d" % (path, i)) for i, v in enumerate(value)]
    return function(value, path)


def encode_fields(fields: "t.Fields") -> "t.Fields":
    """Return a copy of a model's `fields`, with the keys "format" and "exact" added."""
    exact: t.Fields = {}
    metadata: t.Fields = {"format": 1, "exact": exact}

    def encode_float(value: object, path: str) -> object:
        if type(value) is float:
            m, e = math.frexp(value)
            while m % 1:
                m, e = m * 2, e - 1
            exact[path] = [int(m), e]
        for name in MIN_VERSION_BY_FIELD:
            if name in path:
                metadata["format"] = max(metadata["format"], MIN_VERSION_BY_FIELD[name])
        return value

    data: t.Fields = map_leaves(fields, encode_float)
    data.update(metadata)
    return data


def decode_fields(serialized: object) -> "t.Fields":
    """Return the fields that `encode_fields` encoded as `serialized`.

    Raise ValueError for an unknown format version or an inconsistent float.
    """
    data = dict(validate_type(serialized, "a saved model", dict))
    version = data.pop("format", None)
    if type(version) is not int or not 1 <= version <= FORMAT_VERSION:
        raise_invalid_value(
            "format", "1 to %d (or get a newer release)" % FORMAT_VERSION, version
        )
    exact = dict(read_field(data, "exact", validate_type, dict))
    del data["exact"]

    def decode_float(value: "t.Any", path: str) -> object:
        if type(value) is not float and path not in exact:
            return value
        try:
            exact_value = math.ldexp(*exact.pop(path))
            # This tolerance accepts floats that keep six digits.
            if abs(value - exact_value) <= abs(exact_value) / 100_000:
                return exact_value or float(value)  # only the readable zero has a sign
        except (KeyError, TypeError, OverflowError):
            pass
        raise_invalid_field(path, " differs from its entry in 'exact'")

    fields: t.Fields = map_leaves(data, decode_float)
    for path in exact:
        raise_invalid_field(path)
    return fields
