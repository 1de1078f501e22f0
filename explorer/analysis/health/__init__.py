"""What is wrong with a tokenizer, and how to mend it. A check is a function from a Backend to Findings."""
