import sys

# `python -m` puts the working folder first, and a downloaded model's folder may hold a `random.py`.
if not sys.flags.safe_path:
    del sys.path[0]

from explorer.cli.commands import main

main(prog_name="tokenizer-explorer")
