import doctest
from pathlib import Path


def test_the_examples_in_the_manual_hold():
    page = Path(__file__).parents[1] / "docs" / "programs.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (failed, tried > 5) == (0, True)
