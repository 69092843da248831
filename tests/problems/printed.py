"""Read a problem's numbers back from its prompt, as a student does."""

import re
from dataclasses import dataclass

import numpy as np

NUMBER = r"([-+−]? ?\d+(?:\.\d+)?)"
COEFFICIENT = r"([-+]? ?\d*(?:\.\d+)?)"


def number(text):
    text = text.replace("−", "-").replace(" ", "")
    return float(text + "1" if text in ("", "+", "-") else text)


@dataclass
class Printed:
    text: str
    plot: object = None

    def __contains__(self, words):
        return words in self.text

    def at(self, pattern):
        """The numbers at each # of the pattern, and the coefficients, which may be left unwritten, at each @."""
        regex = re.escape(pattern).replace(r"\#", NUMBER).replace("@", COEFFICIENT)
        found = re.search(regex, self.text)
        assert found, f"{pattern!r} is not in:\n{self.text}"
        values = [number(group) for group in found.groups()]
        return values[0] if len(values) == 1 else values

    def between(self, before, after="$"):
        return self.text.partition(before)[2].partition(after)[0]

    def row(self, heading):
        """The numbers in the first row of a table whose heading holds these words."""
        if listed := self.between(f"The values of {heading} are $"):
            return np.array([number(value) for value in listed.split(",")])
        rows = (line.strip("| ").split(" | ") for line in self.text.splitlines() if line.startswith("| "))
        cells = next(cells for cells in rows if heading in cells[0])
        return np.array([number(cell) for cell in cells[1:] if cell != "?"])

    def options(self, label=""):
        """The options of a part, by their letters."""
        after = self.text.partition(f"**({label})**")[2] if label else self.text
        return dict(re.findall(r"- \*\*([A-H])\.\*\* (.*)", re.search(r"(?:\n- \*\*.*)+", after)[0]))

    def option(self, label, test):
        """The letter of the one option that passes a test, or that holds these words."""
        passes = test if callable(test) else lambda text: test in text
        (letter,) = (letter for letter, text in self.options(label).items() if passes(text))
        return letter

    def matrices(self):
        return matrices(self.text)


def matrices(text):
    bodies = re.findall(r"\\begin{pmatrix}(.*?)\\end{pmatrix}", text)
    return [np.squeeze([[number(cell) for cell in row.split("&")] for row in body.split(r"\\")]) for body in bodies]


def function(latex, *names):
    """The LaTeX of a prompt as a Python function of the named variables."""
    for old, new in [
        (r"\\log_2 x", " log2(x)"), (r"\\(sqrt|log)\\theta", r" \1(theta)"), (r"\\tfrac12", " 0.5 "),
        (r"\\log 2", " log(2)"),
        (r"e\^\\theta", " exp(theta)"), (r"e\^z", " exp(z)"), (r"e\^\{", " exp{"), (r"\\,", " "), (r"\\", " "),
        (r"\{", "("), (r"\}", ")"), (r"\^", "**"), (r"xz", "x z"),
    ]:  # fmt: skip
        latex = re.sub(old, new, latex)
    functions = {name: getattr(np, name) for name in ("exp", "log", "log2", "sqrt", "sum")}
    source, last = "", "("
    for token in re.findall(r"\d+\.?\d*|[A-Za-z]\w*|\S", latex):
        ends_value = last == ")" or (last[0].isalnum() and last not in functions)
        source += "*" * (ends_value and (token == "(" or token[0].isalnum())) + token
        last = token
    return eval(f"lambda {', '.join(names)}: {source}", functions)
