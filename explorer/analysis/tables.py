"""DataFrames for results. pandas is slow to import, and workers, typing and the command line do without it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

type DataFrame = pd.DataFrame


def data_frame(data: object, columns: Sequence[str] | None = None) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(data, columns=columns)  # type: ignore[call-overload, no-any-return]
