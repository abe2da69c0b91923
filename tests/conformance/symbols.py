"""Polynomials that a rule can compute with instead of numbers.

They support only addition, subtraction and multiplication. A comparison is looked up in
`assumed_signs`. So code that makes any comparison but the specification's, such as whether
a feature is 31337, fails immediately.
"""

import operator

assumed_signs = {}  # the sign of a polynomial, by its terms


def get_terms(value):
    """Return {sorted names of the symbols in a product: its coefficient}."""
    if isinstance(value, Polynomial):
        return value.terms
    assert type(value) is int, f"{value!r} is not exact"
    return {(): value} if value else {}


def collect_terms(pairs, start=()):
    """Add (product, coefficient) pairs to a start. With no symbol left, return an int."""
    total = dict(start)
    for product, coefficient in pairs:
        total[product] = total.get(product, 0) + coefficient
        if not total[product]:
            del total[product]
    return Polynomial(total) if any(total) else total.get((), 0)


def make_comparison(relation):
    def compare_polynomials(self, other):
        sign = get_known_sign(self - other)
        assert sign is not None, f"the spec never compares {self} with {other}"
        return relation(sign, 0)

    return compare_polynomials


class Polynomial:
    def __init__(self, terms):
        self.terms = terms

    def __add__(self, other):
        return collect_terms(get_terms(other).items(), self.terms)

    def __mul__(self, other):
        return collect_terms(
            (tuple(sorted(p + q)), a * b)
            for p, a in self.terms.items()
            for q, b in get_terms(other).items()
        )

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __bool__(self):
        return self != 0

    def __repr__(self):
        return " + ".join("*".join([str(a), *p]) for p, a in self.terms.items())

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__, __eq__ = map(make_comparison, (operator.lt, operator.le, operator.eq))
    __gt__, __ge__, __ne__ = map(make_comparison, (operator.gt, operator.ge, operator.ne))


def make_symbol(name):
    return Polynomial({(name,): 1})


def make_symbols(name, count):
    return [make_symbol(f"{name}[{j}]") for j in range(count)]


def get_known_sign(value):
    """Return the sign of `value`, or None if it has not been assumed."""
    if type(value) is int:
        return (value > 0) - (value < 0)
    return assumed_signs.get(frozenset(value.terms.items()))


def assume_sign(value, sign):
    """Give a polynomial this sign, unless it has one already. Return its sign."""
    if get_known_sign(value) is None:
        assumed_signs[frozenset(value.terms.items())] = sign
        assumed_signs[frozenset((-value).terms.items())] = -sign
    return get_known_sign(value)


def to_canonical_form(value):
    """Return nested lists in a form in which only identical polynomials are equal."""
    return (
        list(map(to_canonical_form, value))
        if isinstance(value, (list, tuple))
        else get_terms(value)
    )
