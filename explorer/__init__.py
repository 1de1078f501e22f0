"""See exactly what a tokenizer.json does to your text, and why."""

import lazy_loader

# The public names are listed in `__init__.pyi`. Each is imported on first use, which keeps `import explorer` quick.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "playground"]  # which needs an extra
