"""The course as a static website. It is made from the notebooks and keys that students get, so it knows no more."""
