"""Which tokens does a text get?"""
