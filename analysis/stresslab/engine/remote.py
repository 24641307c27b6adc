"""Tasks on a Dask cluster, with a designer's rules packed into them."""

import pickle
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Any

import cloudpickle


class Remote(Executor):
    """Dask's own pickling would send only the name of a rules file."""

    def __init__(self, client: Any) -> None:
        self._executor = client.get_executor(pure=False)

    def submit(self, task: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        packed = cloudpickle.dumps((task, args, keywords))
        future: Future[Any] = self._executor.submit(_call, packed)
        return future


def _call(packed: bytes) -> Any:
    task, args, keywords = pickle.loads(packed)
    result = task(*args, **keywords)
    return _Packed(cloudpickle.dumps(result)) if callable(result) else result


@dataclass
class _Packed:
    """A function that only workers unpack: at home, its copy of a game would replace the game."""

    content: bytes

    def __call__(self, *args: Any) -> Any:
        return pickle.loads(self.content)(*args)
