"""Carries out, in a live module, the definitions that a patch adds or changes."""

from __future__ import annotations
import __future__

import ast
from types import CodeType, FunctionType
from typing import Any

from .definitions import Edit
from .numbering import FUNCTIONS, compile_quietly
from .versions import Version


def evaluate(expression: ast.expr, version: Version, namespace: dict[str, Any]) -> Any:
    return eval(compile(ast.Expression(expression), version.filename, "eval", dont_inherit=True), namespace)


def _class_of(edit: Edit, namespace: dict[str, Any]) -> Any:
    owner = namespace.get(edit.classes[0].name)
    for inner in edit.classes[1:]:
        owner = getattr(owner, "__dict__", {}).get(inner.name)
    return owner


def can_define(edit: Edit, namespace: dict[str, Any]) -> bool:
    """A metaclass or an `__init_subclass__` has seen the class's members already, and will not look again."""
    if not edit.classes:
        return True
    owner = _class_of(edit, namespace)
    if not isinstance(owner, type) or any(
        "__init_subclass__" in vars(base) for base in owner.__mro__[1:-1] if base.__module__ != "typing"
    ):
        return False
    metaclass = type(owner).__name__
    if isinstance(edit.new, FUNCTIONS):
        return metaclass in ("type", "ABCMeta", "EnumMeta", "EnumType")
    return metaclass in ("type", "ABCMeta") and not issubclass(owner, (tuple, dict))


def define(edit: Edit, version: Version, namespace: dict[str, Any]) -> None:
    assert edit.new is not None
    if not edit.classes:
        exec(compile_statement(edit.new, version), namespace)
        return
    owner = _class_of(edit, namespace)

    # A class statement of the same name mangles private names rightly, and gives super() its cell.
    def graft(_name: str, _bases: object, members: dict[str, Any]) -> Any:
        if "__classcell__" in members:
            members["__classcell__"].cell_contents = owner
        for name, member in members.items():
            if not name.startswith("__") or isinstance(member, (FunctionType, property, classmethod, staticmethod)):
                setattr(owner, name, member)
                if hasattr(member, "__set_name__"):
                    member.__set_name__(owner, name)
        return owner

    wrapper: Any = ast.parse(f"class {edit.classes[-1].name}(metaclass=graft): pass").body[0]
    wrapper.body = [edit.new]
    exec(compile_statement(wrapper, version), namespace, {"graft": graft})


def compile_statement(statement: ast.stmt, version: Version) -> CodeType:
    flags = version.root.reference.co_flags & __future__.annotations.compiler_flag
    return _relink(compile_quietly(ast.Module([statement], []), version.filename, flags), version)


def _relink(code: CodeType, version: Version) -> CodeType:
    """Swaps in the version's own code for each function, so that a crash in one can be repaired in turn."""
    for routine in version.root.walk():
        reference = routine.reference
        is_namesake = (reference.co_name, reference.co_firstlineno) == (code.co_name, code.co_firstlineno)
        if routine.parent and is_namesake and reference.co_code == code.co_code:
            return routine.runnable()
    constants = [_relink(each, version) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.replace(co_consts=tuple(constants))


def defaults_of(arguments: ast.arguments) -> tuple[dict[str, ast.expr], dict[str, ast.expr]]:
    """The positional and the keyword-only defaults, by parameter."""
    positional = [*arguments.posonlyargs, *arguments.args]
    with_default = positional[len(positional) - len(arguments.defaults) :]
    return (
        {parameter.arg: default for parameter, default in zip(with_default, arguments.defaults)},
        {parameter.arg: default for parameter, default in zip(arguments.kwonlyargs, arguments.kw_defaults) if default},
    )


def changed_defaults(old: ast.arguments, new: ast.arguments) -> dict[str, ast.expr]:
    before = {name: ast.dump(default) for group in defaults_of(old) for name, default in group.items()}
    return {
        name: each for group in defaults_of(new) for name, each in group.items() if before.get(name) != ast.dump(each)
    }


def update_defaults(function: FunctionType, old: ast.arguments, new: ast.arguments, version: Version) -> None:
    """A default that is unchanged keeps its object, which the program may have filled."""
    values = {**dict(zip(defaults_of(old)[0], function.__defaults__ or ())), **(function.__kwdefaults__ or {})}
    for name, expression in changed_defaults(old, new).items():
        values[name] = evaluate(expression, version, function.__globals__)
    positional, keyword_only = defaults_of(new)
    function.__defaults__ = tuple(values[name] for name in positional) or None
    function.__kwdefaults__ = {name: values[name] for name in keyword_only} or None
