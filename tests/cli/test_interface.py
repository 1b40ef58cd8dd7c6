"""The first promise: a program that was written against a release keeps working."""

from interface import facts_of, recorded


def test_it_offers_all_that_was_released_and_nothing_unrecorded(winnow):
    offered = facts_of(winnow)
    assert sorted(recorded() - offered) == [], "these were released, and must keep working"
    assert sorted(offered - recorded()) == [], "these are new: see interface.py for how to record them"
