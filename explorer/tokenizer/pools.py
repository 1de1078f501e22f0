"""The pools of workers in which the library, and other risky work, runs."""

from collections.abc import Callable

from explorer.errors import ExplorerError
from explorer.workers.callers import current_caller
from explorer.workers.pool import Pool, PooledWorker
from explorer.workers.worker import Budget, OverBudgetError

_PRELOADED = "explorer.tokenizer.backend.hosting"

# Key presses have workers of their own, which pages never hold up; and measurements hold up neither.
TYPING = Pool(size=6, niceness=0, spread=True, preloaded=_PRELOADED)
FOREGROUND = Pool(size=4, niceness=0, spread=False, preloaded=_PRELOADED)
BACKGROUND = Pool(size=3, niceness=10, spread=False, preloaded=_PRELOADED)

# A chat template is a stranger's code. Stopping one must not take a tokenizer with it.
TEMPLATES = Pool(size=3, niceness=0, spread=False, preloaded="explorer.tokenizer.preloading")
BACKGROUND_TEMPLATES = Pool(size=2, niceness=10, spread=False, preloaded="explorer.tokenizer.preloading")


def templates_pool() -> Pool:
    return BACKGROUND_TEMPLATES if current_caller().can_wait else TEMPLATES


def callers_pool() -> Pool:
    return BACKGROUND if current_caller().can_wait else FOREGROUND


def run_isolated[T](
    task: str, budget: Budget, function: Callable[..., T], *args: object, pool: Pool | None = None
) -> T:
    """`function(*args)` in a worker, for risky work that needs no tokenizer. `task` names it, as in "Training"."""

    def job(member: PooledWorker) -> T:
        member.loaded.add(task)
        return member.worker.call(budget, function, *args)

    try:
        return (pool or callers_pool()).run(task, job)
    except OverBudgetError as error:
        raise ExplorerError(f"{task} {error} and was stopped.", "Try a smaller or simpler input.") from None
