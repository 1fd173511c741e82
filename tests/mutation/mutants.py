"""Break a function in every small way: one term, factor, sign or transpose at a time."""

import ast
import copy
import inspect
import textwrap
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType


@dataclass
class Mutant:
    line: int
    before: str
    after: str
    code: CodeType


def changes(node):
    """The wrong things that might be written in this node's place."""
    match node:
        case ast.BinOp(ast.Call(ast.Attribute(_, "zeros" | "zeros_like")) as zeros, op, right):
            yield from (zeros, ast.BinOp(zeros, opposite(op), right))  # without them it is the same
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            yield left
            yield right if isinstance(op, ast.Add) else ast.UnaryOp(ast.USub(), right)
            yield ast.BinOp(left, opposite(op), right)
        case ast.BinOp(left, ast.Mult(), right):
            yield from (left, right)
        case ast.BinOp(left, ast.Div() | ast.Pow(), _):
            yield left
        case ast.BinOp(_, ast.MatMult(), _) | ast.Call(ast.Attribute(_, "einsum" | "concatenate")):
            yield ast.UnaryOp(ast.USub(), node)
        case ast.AugAssign(target, op, value):
            yield ast.Pass()
            if isinstance(op, ast.Add | ast.Sub):
                yield ast.AugAssign(target, opposite(op), value)
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield operand
        case ast.Attribute(array, "T" | "mT") | ast.Call(ast.Attribute(array, "conj")):
            yield array


def opposite(op):
    return ast.Sub() if isinstance(op, ast.Add) else ast.Add()


def terms(node):
    """Every node below this one, but for annotations and the arithmetic of indices."""
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "slice", None) and not isinstance(child, ast.arguments):
            yield child
            yield from terms(child)


def replaced(tree, old, new):
    """A copy of the tree with one node exchanged: deepcopy takes its memo's word for that one."""
    return ast.fix_missing_locations(copy.deepcopy(tree, memo={id(old): copy.deepcopy(new)}))


def mutants(function):
    """Each broken copy of the function, made from its source as it stands today."""
    lines, first = inspect.getsourcelines(function)
    tree = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1)
    for node in terms(tree):
        for change in changes(node):
            module = compile(replaced(tree, node, change), inspect.getfile(function), "exec")
            codes = {c.co_name: c for c in module.co_consts if isinstance(c, CodeType)}
            yield Mutant(
                node.lineno, ast.unparse(node), ast.unparse(change), codes[function.__name__]
            )


@contextmanager
def applied(function, mutant):
    """Make every caller of the function run the broken copy for a while. No file is touched."""
    original, function.__code__ = function.__code__, mutant.code
    try:
        yield
    finally:
        function.__code__ = original
