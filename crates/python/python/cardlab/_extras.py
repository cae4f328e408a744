"""Optional dependencies."""

import importlib


def require(extra: str, *modules: str) -> None:
    """Raises an error that names the extra, unless all of `modules` can be imported."""
    for module in modules:
        try:
            importlib.import_module(module)
        except ImportError as error:
            message = f"this needs {module}, from the extra `{extra}`: "
            raise ImportError(f"{message}pip install 'cardlab[{extra}]'") from error
