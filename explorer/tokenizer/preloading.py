"""What a worker for chat templates imports before its first job, since that takes longer than a job may."""

import gc
import sys
from importlib import import_module

sys.modules.setdefault("torch", None)  # type: ignore[arg-type]  # where it is installed, it takes seconds to import
import_module("transformers.utils.chat_template_utils")
gc.freeze()
