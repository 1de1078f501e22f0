"""One reader a format, each giving a Spec. `registry.py` lists them."""
