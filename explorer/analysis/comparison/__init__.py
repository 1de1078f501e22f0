"""Where do several tokenizers split one text differently?"""
