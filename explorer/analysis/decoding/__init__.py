"""What text do ids stand for, and does a text survive the round trip?"""
