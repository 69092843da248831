"""The course as a static website, made only from the notebooks and keys that students get, so that it leaks nothing."""
