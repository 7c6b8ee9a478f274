"""Snapshots of the variable bindings that a notebook's functions read.

A function looks up its global and enclosing variables when it is called, so a later cell that
rebinds ``world`` would change an explorer above it. A snapshot copies each notebook function with
its current bindings, and each object that holds such a function. All other objects are shared.

Swapping the notebook's globals during a redraw would be unsafe: a kernel may handle widget
messages in one thread while it runs a cell in another.
"""

import copy
import dataclasses
import functools
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    SimpleNamespace,
)
from typing import cast

import numpy as np

from occamlit._rebinding import copy_function

type Namespace = dict[str, object]


class BindingSnapshot:
    """Copies objects so that their notebook functions keep the current variable bindings.

    A notebook function is one whose globals are those of ``entry_point``, those of ``__main__``,
    or a dictionary that belongs to no imported module.
    """

    def __init__(self, entry_point: object) -> None:
        self._entry_globals = getattr(entry_point, "__globals__", None)
        self._namespaces: dict[int, Namespace] = {}
        # Each original is stored beside its copy, so that its id cannot be reused.
        self._memo: dict[int, tuple[object, object]] = {}
        self._pending_functions: list[tuple[FunctionType, FunctionType]] = []

    def capture_value[T](self, value: T) -> T:
        """Return a copy of ``value``, or ``value`` itself if it holds no notebook function."""
        result = self._copy_value(value)
        # Variables are bound last, because they may refer to the objects that hold the function.
        while self._pending_functions:
            self._bind_variables(*self._pending_functions.pop())
        return result

    def _copy_value[T](self, value: T) -> T:
        """Copy ``value`` at most once, so that identity comparisons between copies still hold."""
        if isinstance(value, int | float | str):
            return value
        if id(value) not in self._memo:
            self._memo[id(value)] = (value, value)  # Ends the recursion at a reference cycle.
            self._memo[id(value)] = (value, self._create_copy(value))
        return cast("T", self._memo[id(value)][1])

    def _requires_copy(self, values: Iterable[object]) -> bool:
        """Return whether any of ``values`` holds a notebook function."""
        return any(self._copy_value(value) is not value for value in values)

    def _create_copy(self, value: object) -> object:
        """Dispatch on the type of ``value``."""
        copy_value = self._copy_value
        match value:
            case FunctionType():
                return self._copy_function(value)
            case type():
                return self._copy_class(value)
            case MethodType() if self._requires_copy([value.__func__, value.__self__]):
                return MethodType(copy_value(value.__func__), copy_value(value.__self__))
            case staticmethod() | classmethod() if self._requires_copy([value.__func__]):
                return type(value)(copy_value(value.__func__))
            case property() if self._requires_copy([value.fget, value.fset]):
                return property(copy_value(value.fget), copy_value(value.fset), value.fdel)
            case functools.partial() if self._requires_copy(
                [value.func, value.args, value.keywords]
            ):
                arguments = copy_value(value.args)
                keywords = copy_value(value.keywords)
                return functools.partial(copy_value(value.func), *arguments, **keywords)
            case functools._lru_cache_wrapper() if self._requires_copy([value.__wrapped__]):
                return functools.lru_cache(**value.cache_parameters())(
                    copy_value(value.__wrapped__)
                )
            case list() | tuple() | set() | frozenset() | deque() if self._requires_copy(value):
                cls = copy_value(type(value))
                constructor = getattr(cls, "_make", cls)  # A named tuple has _make.
                return constructor(map(copy_value, value))
            case defaultdict() if self._requires_copy([value.default_factory]):
                return defaultdict(copy_value(value.default_factory), copy_value(dict(value)))
            case dict() if self._requires_copy([*value, *value.values()]):
                mapping = copy.copy(value)
                if self._requires_copy([type(value)]):
                    mapping.__class__ = copy_value(type(value))
                mapping.clear()
                mapping.update({copy_value(key): copy_value(item) for key, item in value.items()})
                return mapping
            case np.vectorize() if self._requires_copy([value.pyfunc]):
                # A shallow copy would share the cached ufunc, which calls the original function.
                return np.vectorize(
                    copy_value(value.pyfunc),
                    otypes=value.otypes,
                    excluded=value.excluded,
                    signature=value.signature,
                )
            case np.ndarray() if value.dtype == object and self._requires_copy(value.flat):
                return np.frompyfunc(copy_value, 1, 1)(value)
        return self._copy_instance(value)

    def _is_notebook_function(self, function: FunctionType) -> bool:
        """Return whether a later cell can rebind the globals of ``function``."""
        namespace = function.__globals__
        module_name = namespace.get("__name__", "__main__")
        is_imported = getattr(sys.modules.get(module_name), "__dict__", None) is namespace
        return namespace is self._entry_globals or module_name == "__main__" or not is_imported

    def _copy_function(self, function: FunctionType) -> FunctionType:
        """Copy a notebook function, or a library function that wraps one, with empty cells."""
        namespace = function.__globals__
        cells = function.__closure__ or ()
        if self._is_notebook_function(function):
            namespace = self._namespaces.setdefault(id(namespace), namespace.copy())
        elif not self._requires_copy(_get_cell_contents(cells).values()):
            return function
        # Functions that share a cell share its copy.
        closure = tuple(self._memo.setdefault(id(cell), (cell, CellType()))[1] for cell in cells)
        duplicate = copy_function(
            function, namespace, closure=cast("tuple[CellType, ...]", closure)
        )
        self._pending_functions.append((function, duplicate))
        return duplicate

    def _bind_variables(self, function: FunctionType, duplicate: FunctionType) -> None:
        """Give ``duplicate`` copies of the defaults, cells and globals of ``function``."""
        duplicate.__defaults__ = self._copy_value(function.__defaults__)
        duplicate.__kwdefaults__ = self._copy_value(function.__kwdefaults__)
        vars(duplicate).update(self._copy_value(vars(function)))
        cells = duplicate.__closure__ or ()
        for index, content in _get_cell_contents(function.__closure__ or ()).items():
            cells[index].cell_contents = self._copy_value(content)
        if duplicate.__globals__ is not function.__globals__:
            for name in function.__globals__.keys() & _iterate_names(function.__code__):
                duplicate.__globals__[name] = self._copy_value(function.__globals__[name])

    def _copy_class(self, cls: type) -> type:
        """Copy a class that has, or inherits, a method written in the notebook."""
        module = sys.modules.get(cls.__module__)
        is_library_class = cls.__module__ not in ("__main__", "builtins") and (
            module is not None and vars(module) is not self._entry_globals
        )
        if is_library_class or issubclass(cls, Enum):
            return cls
        attributes = {
            name: attribute
            for name, attribute in vars(cls).items()
            if not isinstance(attribute, GetSetDescriptorType | MemberDescriptorType)
        }
        if not self._requires_copy([cls.__bases__, attributes]):
            return cls
        metaclass: type[type] = type(cls)
        return metaclass(
            cls.__name__, self._copy_value(cls.__bases__), self._copy_value(attributes)
        )

    def _copy_instance(self, instance: object) -> object:
        """Copy an instance whose class or attributes hold a notebook function."""
        cls = self._copy_value(type(instance))
        has_copied_class = cls is not type(instance)
        # Other third-party objects are shared: a figure or a widget must keep its identity.
        is_copyable = (
            has_copied_class
            or callable(instance)
            or dataclasses.is_dataclass(instance)
            or isinstance(instance, SimpleNamespace | functools.cached_property)
            or cls.__module__.partition(".")[0] in ("__main__", "occamlit")
        )
        if not is_copyable:
            return instance
        attributes = _get_attributes(instance)
        if not has_copied_class and not self._requires_copy(attributes.values()):
            return instance
        duplicate = copy.copy(instance)
        if duplicate is instance:
            return instance
        if has_copied_class:
            object.__setattr__(duplicate, "__class__", cls)
        for name, attribute in attributes.items():
            object.__setattr__(duplicate, name, self._copy_value(attribute))
        return duplicate


def _get_cell_contents(cells: Iterable[CellType]) -> dict[int, object]:
    """Return the content of each bound cell, by index."""
    contents = {}
    for index, cell in enumerate(cells):
        with suppress(ValueError):
            contents[index] = cell.cell_contents
    return contents


def _get_attributes(instance: object) -> Mapping[str, object]:
    """Return the attributes in the ``__dict__`` and the ``__slots__`` of ``instance``."""
    attributes = dict(getattr(instance, "__dict__", {}))
    for cls in type(instance).__mro__:
        if "__slots__" in vars(cls):
            for name, attribute in vars(cls).items():
                if isinstance(attribute, MemberDescriptorType) and hasattr(instance, name):
                    attributes[name] = getattr(instance, name)
    return attributes


def _iterate_names(code: CodeType) -> Iterator[str]:
    """Yield each global or attribute name in ``code`` and in the code objects nested in it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_names(constant)
