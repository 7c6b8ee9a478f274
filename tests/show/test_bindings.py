"""Tests of ``BindingSnapshot``, which isolates an explorer from later cells."""

import numpy as np
import pytest

from occamlit.show.bindings import BindingSnapshot

SETUP_CELL = """
import abc, collections, contextlib, dataclasses, enum, functools, types
import numpy as np
from occamlit import worlds
scale = 1
def get_scale(*_):
    return scale
"""
#: Each cell defines ``draw``, which returns the value of ``scale``.
CELLS = {
    "global": "draw = lambda: scale",
    "helper": "draw = lambda: get_scale()",
    "nested code": "draw = lambda: next((lambda: get_scale())() for _ in [0])",
    "recursion": "def draw(depth=2): return draw(depth - 1) if depth else scale",
    "default": "def draw(f=get_scale, *, g=get_scale): return f() * g()",
    "closure": "draw = (lambda f: lambda: f())(get_scale)",
    "function attribute": "draw = lambda: draw.f()\ndraw.f = get_scale",
    "partial": "draw = functools.partial(get_scale, 0)",
    "partial argument": "f = functools.partial(map, get_scale)\ndraw = lambda: next(f([0]))",
    "cache": "draw = functools.cache(get_scale)",
    "vectorize": "f = np.vectorize(get_scale)\ndraw = lambda: f([0])[0]",
    "vectorize after use": "f = np.vectorize(get_scale, otypes=[int])\nf(0)\ndraw = lambda: f(0)",
    "library decorator": "draw = contextlib.contextmanager(lambda: (yield))()(get_scale)",
    "containers": "c = {'a': [({get_scale},)]}\ndraw = lambda: next(iter(c['a'][0][0]))()",
    "deque": "c = collections.deque([get_scale])\ndraw = lambda: c[0]()",
    "dictionary key": "c = {get_scale: 1}\ndraw = lambda: c[get_scale] * get_scale()",
    "defaultdict": "c = collections.defaultdict(get_scale)\ndraw = lambda: c[object()]",
    "cyclic list": "c = [get_scale]\nc.append(c)\ndraw = lambda: c[0]()",
    "named tuple": "c = collections.namedtuple('C', 'f')(get_scale)\ndraw = lambda: c.f()",
    "object array": "c = np.array([get_scale])\ndraw = lambda: c[0]()",
    "namespace": "c = types.SimpleNamespace(f=get_scale)\ndraw = lambda: c.f()",
    "world": "w = worlds.smooth(lambda x: scale + 0 * x)\ndraw = lambda: w.truth(np.zeros(1))[0]",
    "bound method": "class C:\n def get(self): return scale\ndraw = C().get",
    "callable instance": "class C:\n def __call__(self): return scale\ndraw = C()",
    "class": "class C:\n f = staticmethod(get_scale)\ndraw = lambda: C.f()",
    "property": "class C:\n p = property(get_scale)\nc = C()\ndraw = lambda: c.p",
    "list subclass": "class C(list):\n f = get_scale\ndraw = C([get_scale]).f",
    "dict subclass": "class C(dict):\n f = get_scale\ndraw = C(a=get_scale).f",
    "inheritance": """
class Base(abc.ABC):
    def get(self): return scale
class Derived(Base):
    def get(self): return super().get()
c = Derived()
draw = lambda: isinstance(c, Base) and c.get()
""",
    "frozen dataclass": """
@dataclasses.dataclass(frozen=True, slots=True)
class C:
    f: object
    def get(self): return self.f() * scale
c = C(get_scale)
draw = lambda: c == C(get_scale) and c.get()
""",
    "enum": "E = enum.Enum('E', 'A')\ne = E.A\ndraw = lambda: e is E.A and scale",
}


def run_cells(*cells):
    namespace = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, namespace)
    return namespace


def capture_function(function):
    return BindingSnapshot(function).capture_value(function)


@pytest.mark.parametrize("case", CELLS)
def test_capture_value_keeps_global_bindings(case):
    namespace = run_cells(SETUP_CELL, CELLS[case])
    captured = capture_function(namespace["draw"])
    exec("scale = 2", namespace)
    assert captured() == 1
    assert namespace["draw"]() > 1


def test_capture_value_keeps_enclosing_bindings():
    scale = 1
    captured = capture_function(lambda: scale)
    scale = 2
    assert captured() == 1


def test_capture_value_shares_data_without_functions():
    namespace = run_cells("draw = lambda: (array, log)")
    namespace.update(array=np.zeros(3), log=[[1], {"a": len}])
    array, log = capture_function(namespace["draw"])()
    assert array is namespace["array"]
    assert log is namespace["log"]


def test_capture_value_shares_library_objects():
    namespace = run_cells(
        "from occamlit.selection import erm, srm",
        "from occamlit.families import Steps",
        "draw = lambda: (erm, srm, Steps)",
    )
    actual = capture_function(namespace["draw"])()
    assert all(a is b for a, b in zip(actual, namespace["draw"](), strict=True))
