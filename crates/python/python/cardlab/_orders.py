"""A study as it is sent to the workers of a Dask cluster, and played there."""

from __future__ import annotations

import hashlib
import os
import pickle
import site
import sys
import sysconfig
import threading
import uuid
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType

from . import _core
from ._bots import sparing_generators
from ._requests import Request
from ._results import Findings

# A worker's thread builds a study, and with it any large policy, once for all its tasks.
_built = threading.local()
_pickling = threading.Lock()


@cache
def _checksum() -> int:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    text = _core.BUILD + "".join(source.read_text(encoding="utf-8") for source in sources)
    return zlib.crc32(text.encode())


def version() -> str:
    """The version with a checksum of the sources, since two builds may share a number."""
    import cardlab

    return f"{cardlab.__version__} (build {_checksum():08x})"


def _digest(study: _core.Study, is_probed: bool) -> str:
    if is_probed:
        with sparing_generators():
            study.probe_bots()
    return hashlib.sha256(study.identity.encode()).hexdigest()


def _own_modules() -> list[ModuleType]:
    """The user's own modules, of which a worker may have loaded an earlier version."""
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    libraries += [*site.getsitepackages(), site.getusersitepackages(), os.path.dirname(__file__)]
    folders = tuple(os.path.realpath(folder) + os.sep for folder in libraries)
    own = []
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        is_source = isinstance(file, str) and file.endswith(".py") and module.__name__ == name
        if is_source and not os.path.realpath(str(file)).startswith(folders):
            own.append(module)
    return own


def _pickled(request: Request) -> tuple[bytes, bool]:
    """`request` with the code of the user's modules, and whether that could be included."""
    import cloudpickle

    with _pickling:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in _own_modules() if module.__name__ not in registered]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cloudpickle.dumps(request), True
        except (TypeError, pickle.PicklingError):
            # The code uses something that cannot be sent, such as a lock or an open model.
            pass
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    return cloudpickle.dumps(request), False


@dataclass(frozen=True)
class Order:
    """What a worker needs to play any range of a study."""

    version: str
    request: bytes = field(repr=False)
    folder: str
    """Where relative paths start, if the worker has that folder."""
    texts: dict[str, str] = field(repr=False)
    """Its rules files, which a worker need not have."""
    digest: str
    is_probed: bool
    """Whether a worker's Python bots are its own, so that trial games must show them the same."""
    key: str

    @classmethod
    def of(cls, request: Request, study: _core.Study) -> Order:
        pickled, has_code = _pickled(request)
        digest = _digest(study, not has_code)
        key = uuid.uuid4().hex
        return cls(version(), pickled, os.getcwd(), study.texts, digest, not has_code, key)

    def study(self) -> _core.Study:
        if getattr(_built, "key", None) != self.key:
            _built.study, _built.key = self._checked_study(), self.key
        study: _core.Study = _built.study
        return study

    def _checked_study(self) -> _core.Study:
        from distributed import get_worker

        worker = f"the worker {get_worker().name} ({get_worker().address})"
        if (theirs := version()) != self.version:
            raise RuntimeError(f"this is cardlab {self.version}, but {worker} has cardlab {theirs}")
        request: Request = pickle.loads(self.request)
        study = request.study((self.folder if os.path.isdir(self.folder) else None, self.texts))
        if _digest(study, self.is_probed) != self.digest:
            raise RuntimeError(
                f"{worker} has other bots, or another file. If a module has changed, restart it"
            )
        return study


def hold(order: Order) -> Order:
    """As a task, it lets a cluster fetch `order` again after losing the worker that had it."""
    return order


def play_range(start: int, end: int, order: Order, sums: tuple[list[int], ...]) -> str:
    """`sums` are those of a tuning's trials so far, from which its next part follows."""
    study = order.study()
    return (study.stage(sums) or study).play(start, end)


def play_whole(order: Order) -> Findings:
    return order.study().run(None)
