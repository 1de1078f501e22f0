"""What a vocabulary holds. Workers import this package, so pandas is imported only where a DataFrame is made."""
