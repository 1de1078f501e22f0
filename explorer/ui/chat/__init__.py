"""The Chat page's parts. `state.py` holds what Dataset, links and the typing route share with it."""
