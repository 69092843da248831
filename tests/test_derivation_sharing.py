"""Answers share what is computed for them, and yet no verdict depends on the answers that came before."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from reglab.checking.attempt import attempt
from reglab.checking.derivation import ledger
from reglab.checking.derivation.expressions import CannotCheck
from reglab.checking.judge import judge
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from worked import ROOT

CHAINS = json.loads((ROOT / "tests/data/model_written_derivations.json").read_bytes())


def verdict(name, text):
    key = find_key(PRACTICE_KEYS, name)
    return judge(key, attempt(text, key.task))


@pytest.mark.parametrize("name", ["moment_derivation", "rss_derivation"])
@pytest.mark.parametrize("limit", [ledger.MAX_WORK, 60_000])
def test_a_verdict_is_the_same_alone_and_among_others(name, limit, monkeypatch):
    texts = [chain["text"] for chain in CHAINS if chain["exercise"] == name]
    for text in texts:
        verdict(name, text)
    monkeypatch.setattr(ledger, "MAX_WORK", limit)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(verdict, [name] * len(texts), texts))
    monkeypatch.setattr(ledger, "MAX_SHARED_BYTES", -1)
    assert together == [verdict(name, text) for text in texts]
    assert any(each.message == ledger.TOO_MUCH for each in together) == (limit == 60_000)


def test_a_shared_result_is_computed_once_and_charged_once_to_each_check(monkeypatch):
    world, computed = object(), []

    def value(book, name):
        def compute():
            computed.append(name)
            book.charge(5)
            return name if name == "leaf" else value(book, "leaf") + value(book, "leaf")

        return book.once((world, frozenset(), name), compute)

    monkeypatch.setattr(ledger, "MAX_SHARED_BYTES", 2**40)
    for order in ["root", "leaf"], ["leaf", "root"], ["root"]:
        book = ledger.Ledger()
        assert {name: value(book, name) for name in order}["root"] == "leafleaf"
        assert book.work == 2 * (ledger.OPERATION + 5)
    assert computed == ["root", "leaf"]
    monkeypatch.setattr(ledger, "MAX_WORK", 2 * ledger.OPERATION)
    with pytest.raises(CannotCheck, match="too much"):
        value(ledger.Ledger(), "root")


def test_an_abbreviation_belongs_to_its_own_answer():
    def last_look(meaning):
        return verdict("moment_derivation", f"M = {meaning}\nE[X Y] = E[X M]").rows[-1].look

    assert [last_look("Y"), last_look("X"), last_look("Y")] == ["correct", "wrong", "correct"]
    assert verdict("moment_derivation", "E[X Y] = E[X M]").diagnosis == "form"


def test_a_slip_is_marked_where_each_answer_has_it():
    for indent in 0, 4:
        (code,) = verdict("moment_derivation", " " * indent + "E[X Y] = E[X + ]").code
        assert code.start == indent + len("E[X Y] = E[X + ")
