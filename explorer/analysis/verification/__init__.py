"""Do two tokenizers give the same ids, and if not, where do they part?"""
