"""Parse the package's source files."""

import ast

from ..support.helpers import PACKAGE


def iter_runtime_nodes(name):
    """Yield every AST node of the file `name`, except those only for type checkers."""

    def iter_nodes(node):
        if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield node
            hints = [getattr(node, field, None) for field in ("annotation", "returns")]
            for child in ast.iter_child_nodes(node):
                if child not in hints:
                    yield from iter_nodes(child)

    version = (3, 15) if name.startswith("cli/") else (3, 9)
    return iter_nodes(
        ast.parse((PACKAGE / name).read_text("utf-8"), feature_version=version)
    )


def find_imports(name):
    """Return the package's files that the file `name` imports, and the external modules."""
    internal, external = set(), set()
    for node in iter_runtime_nodes(name):
        if isinstance(node, ast.Import):
            external |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            external.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            base = (
                (PACKAGE / name)
                .parents[node.level - 1]
                .joinpath(*(node.module or "").split("."))
            )
            for alias in node.names:
                paths = [
                    base / f"{alias.name}.py",
                    base / alias.name / "__init__.py",
                    base / "__init__.py",
                    base.with_suffix(".py"),
                ]
                internal.add(
                    next(p for p in paths if p.exists()).relative_to(PACKAGE).as_posix()
                )
    return internal, external
