"""A connection to a Dask scheduler that carries a designer's rules to the workers."""

import copyreg
import importlib
import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import stresslab
from stresslab.errors import StresslabError

WAIT_SECONDS = 30


@contextmanager
def connect(address: str, rules: Iterable[ModuleType]) -> Iterator["Cluster"]:
    try:
        import cloudpickle  # type: ignore[import-untyped]
        from distributed import Client
    except ImportError:
        raise StresslabError('--scheduler needs Dask: pip install "stresslab[cluster]"') from None
    copyreg.pickle(type(stresslab), _by_name)  # cloudpickle knows only plain modules
    for module in rules:
        cloudpickle.register_pickle_by_value(module)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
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
        yield Cluster(client, cloudpickle.dumps)


def _by_name(module: ModuleType) -> tuple[Any, ...]:
    return importlib.import_module, (module.__name__,)


class Cluster(Executor):
    """Stands in for a client. Dask's own pickling would send only the name of a rules file."""

    def __init__(self, client: Any, dumps: Callable[[object], bytes]) -> None:
        self.nthreads, self._executor, self._dumps = (
            client.nthreads,
            client.get_executor(pure=False),
            dumps,
        )

    def get_executor(self, pure: bool) -> Executor:
        return self

    def submit(self, task: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(_call, self._dumps((task, args, keywords)))
        return future


def _call(packed: bytes) -> Any:
    task, args, keywords = pickle.loads(packed)
    return task(*args, **keywords)
