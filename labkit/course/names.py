"""Program slicing: which globals a statement reads and writes, and so what it needs to run."""

import ast
import symtable
from collections.abc import Iterator, Sequence


def names_read(source: str) -> set[str]:
    """The global names that `source` looks up, at any depth."""

    def walk(table: symtable.SymbolTable) -> Iterator[str]:
        for symbol in table.get_symbols():
            if symbol.is_referenced() and symbol.is_global():
                yield symbol.get_name()
        for child in table.get_children():
            yield from walk(child)

    return set(walk(symtable.symtable(source, "cell", "exec")))


def names_bound(source: str) -> set[str]:
    """The global names that `source` assigns, defines or imports."""
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def names_altered(source: str) -> set[str]:
    """The names changed in place, as by `K[0] = 1` or `K /= 2`, outside any definition."""
    if is_definition(source):
        return set()
    altered = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            altered.add(node.target.id)
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            altered |= names_read(ast.unparse(node.value))
    return altered


def is_definition(source: str) -> bool:
    node = ast.parse(source).body[0]
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, ast.FunctionDef | ast.ClassDef)


def statements(cells: Sequence[str]) -> list[str]:
    """The top-level statements of the cells that compile, in order, with their comments."""
    found = []
    for cell in cells:
        try:
            compile(cell, "cell", "exec")
        except SyntaxError:
            continue
        lines = cell.split("\n")
        for node in ast.parse(cell).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                first = min(part.lineno for part in [node, *node.decorator_list])
                found.append("\n".join(lines[first - 1 : node.end_lineno]))
            else:
                found.append(ast.get_source_segment(cell, node) or "pass")
    return found


def program_slice(name: str, cells: Sequence[str]) -> str:
    """A module that defines `name` as the cells last did, with its helpers and imports."""
    history = statements(cells)
    bound = [names_bound(statement) for statement in history]
    altered = [names_altered(statement) for statement in history]
    chosen: set[int] = set()

    def need(name: str, before: int) -> None:
        writers = [i for i in range(before) if name in bound[i] | altered[i]]
        if not writers or writers[-1] in chosen:
            return
        last = writers[-1]
        chosen.add(last)
        # A function looks its globals up when it is called; other statements, when they run.
        moment = len(history) if is_definition(history[last]) else last
        for other in names_read(history[last]) | altered[last]:
            need(other, moment)

    need(name, len(history))
    return "\n\n\n".join(history[i] for i in sorted(chosen)) + "\n"
