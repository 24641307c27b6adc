"""A connection to a Dask scheduler that carries a designer's rules to the workers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from stresslab.errors import StresslabError

WAIT_SECONDS = 30


@contextmanager
def connect(address: str, rules: Iterable[ModuleType]) -> Iterator[Any]:
    try:
        import cloudpickle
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
        yield client
