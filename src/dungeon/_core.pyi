# It offers what `_fallback` does, and `Twins`.
from ._fallback import answer_items as answer_items
from ._fallback import answer_stack as answer_stack
from ._fallback import health as health
from ._fallback import read_path as read_path
from ._fallback import route as route
from ._fallback import sweep_part as sweep_part
from ._fallback import table as table
from ._fallback import trace_part as trace_part

def supported_backends() -> list[str]: ...
def choose(name: str) -> None: ...
