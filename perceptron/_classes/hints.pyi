# FeatureNames for annotations. Only type checkers read this file; a copy may leave it out.

from collections.abc import Callable as Callable
from collections.abc import Iterable as Iterable
from collections.abc import Iterator as Iterator
from collections.abc import Sequence as Sequence
from fractions import Fraction
from typing import Any as Any
from typing import NoReturn as NoReturn
from typing import Protocol, TypeAlias, TypeVar

from typing_extensions import Self as Self

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# The types of arguments.
class NumpyValue(Protocol):  # a NumPy array or number, or a pandas series
    def tolist(self) -> Any: ...

class DataFrame(Protocol):
    @property
    def columns(self) -> Any: ...

Number: TypeAlias = float | Fraction  # type checkers accept an int as a float
Scalar: TypeAlias = Number | NumpyValue
Row: TypeAlias = Iterable[Scalar] | NumpyValue
Table: TypeAlias = Iterable[Row] | NumpyValue | DataFrame
Labels: TypeAlias = Row | DataFrame
Classes: TypeAlias = Iterable[object] | NumpyValue | DataFrame
EpochCallback: TypeAlias = Callable[[int, int], object] | None

# The types after validation.
Vector: TypeAlias = Sequence[Number]
Rows: TypeAlias = Sequence[Vector]
FeatureNames: TypeAlias = list[str] | None
Hyperplane: TypeAlias = tuple[Vector, Number, Number]  # weights, bias and threshold
Fields: TypeAlias = dict[str, Any]

# (X, y, row indexes, w, b) -> (row index, w, b) after each update
Steps: TypeAlias = Iterator[tuple[int, Vector, Number]]
Rule: TypeAlias = Callable[[Rows, Vector, Iterable[int], Vector, Number], Steps]
EpochTrainer: TypeAlias = Callable[[Sequence[int]], int]  # row indexes -> updates

class Parameter(Protocol[T_co]):  # read-only
    def __get__(self, model: object, owner: type, /) -> T_co: ...
    def __set__(self, model: object, value: NoReturn, /) -> None: ...
