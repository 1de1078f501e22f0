"""Count the tokens that Health calls unreachable, in generated tokenizers, but that some text produces after all.

python -m scripts.measure_reach [--tokenizers 1000] [--seed 0]
"""

import argparse

from hypothesis import HealthCheck, given, seed, settings

from tests.analysis.health.refuting import refutations
from tests.generated import tokenizer_files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizers", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    claims, wrong = [], []

    @seed(options.seed)
    @settings(max_examples=options.tokenizers, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(tokenizer_files())
    def try_one(data: bytes) -> None:
        called, refuted = refutations(data, texts_a_token=2000)
        claims.append(called)
        wrong.extend(refuted)

    try_one()
    print(*wrong, sep="\n")
    print(f"{len(wrong):,} of {sum(claims):,} tokens were wrongly called unreachable, in {len(claims):,} tokenizers.")


if __name__ == "__main__":
    main()
