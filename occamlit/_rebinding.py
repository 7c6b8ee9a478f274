"""Copy a function with a different ``__globals__`` dictionary."""

from types import CellType, FunctionType


def copy_function(
    function: FunctionType,
    namespace: dict[str, object],
    *,
    closure: tuple[CellType, ...] | None = None,
) -> FunctionType:
    """Return a copy of ``function`` that resolves its global names in ``namespace``.

    The copy shares the closure cells of ``function``, unless ``closure`` replaces them.
    """
    return FunctionType(
        function.__code__,
        namespace,
        name=function.__name__,
        argdefs=function.__defaults__,
        closure=closure or function.__closure__,
        kwdefaults=function.__kwdefaults__,
    )
