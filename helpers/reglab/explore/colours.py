"""The colour of each role in a figure."""

# Blue, vermilion, green and purple after Okabe and Ito's colour-blind-safe set, darkened to serve as text.
DATA = "#39424e"
FIT = "#0068b0"
ERROR = "#c85000"
TRUTH = "#007f5f"
OTHER = "#a8478a"
GUIDE = "#6e7781"
INK = "#1f2328"
