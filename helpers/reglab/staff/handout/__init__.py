"""A handout: a repository for a class, with the student's half of the package and no answers."""
