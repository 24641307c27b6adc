"""A connection to a Dask scheduler that carries a designer's rules to the workers."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from stresslab.errors import StresslabError

WAIT_SECONDS = 30


@contextmanager
def connect(address: str, rules: Iterable[ModuleType]) -> Iterator["Cluster"]:
    try:
        import cloudpickle  # type: ignore[import-untyped]
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise StresslabError('--scheduler needs Dask: pip install "stresslab[cluster]"') from None
    for module in rules:
        cloudpickle.register_pickle_by_value(module)
    try:
        get_address_host_port(address)  # a client with a malformed address is slow to close
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise StresslabError(
            f"--scheduler {address}: {error}. Give the address that `dask scheduler` printed."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise StresslabError(
                f"--scheduler {address} has no workers. Start one: dask worker {address}"
            ) from None
        yield Cluster(client)


class Cluster(Executor):
    """Stands in for a client. Dask's own pickling would send only the name of a rules file."""

    def __init__(self, client: Any) -> None:
        self.nthreads, self._executor = client.nthreads, client.get_executor(pure=False)

    def get_executor(self, pure: bool) -> Executor:
        return self

    def submit(self, task: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(_call, _dumps((task, args, keywords)))
        return future


def _dumps(value: object) -> bytes:
    import cloudpickle

    return bytes(cloudpickle.dumps(value))


def _call(packed: bytes) -> Any:
    task, args, keywords = pickle.loads(packed)
    result = task(*args, **keywords)
    return _Packed(_dumps(result)) if callable(result) else result


@dataclass
class _Packed:
    """A function that only workers unpack: at home, its copy of a game would replace the game."""

    content: bytes

    def __call__(self, *args: Any) -> Any:
        return pickle.loads(self.content)(*args)
