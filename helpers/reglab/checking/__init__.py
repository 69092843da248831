"""Answer keys, the one judge, and the cards that a student sees."""
