"""Conjectures that are written in Python."""

import percert
import pytest


def test_predicate_and_formula_give_the_same_result():
    formula = percert.refute("unate -> threshold", inputs=4)
    predicate = percert.refute(
        lambda f: f.threshold, among="unate", invariant="permutation_and_negation"
    )
    assert (predicate.verdict, predicate.inputs) == ("refuted", 4)
    assert (predicate.counterexample, predicate.space) == (formula.counterexample, formula.space)


@pytest.mark.parametrize(
    "trait", ["symmetric", "self_dual", "unate", "monotone", "regular", "threshold"]
)
def test_among_restricts_the_search(trait):
    result = percert.refute(lambda f: getattr(f, trait), among=trait, inputs=3)
    has_trait = []
    percert.refute(lambda f: has_trait.append(f.n == 3 and getattr(f, trait)) or True, inputs=3)
    assert (result.verdict, result.searched[-1].functions) == ("holds", sum(has_trait))


def test_function_properties_match_the_commands():
    def is_consistent(f):
        assert f(*[1] * f.n) == bool(f.table >> (2**f.n - 1))
        assert f(1, *[0] * (f.n - 1)) == bool(f.table & 2)
        assert (f.max_weight is None) == (f.weight_sum is None) == (f.period is not None)
        assert f.asummable(2) == f.threshold == (f.order <= 1)
        assert f.terms == percert.two_layer(f).hidden_units
        assert (f.updates, f.epochs) == (percert.train(f).updates, percert.train(f).epochs)
        return f.threshold == (percert.separable(f).verdict == "separable")

    assert percert.refute(is_consistent, inputs=2).verdict == "holds"


def test_predicate_exception_propagates():
    with pytest.raises(ZeroDivisionError):
        percert.refute(lambda f: 1 / (f.n - 2))


def test_undecided_predicate_does_not_refute():
    assert percert.refute(lambda f: None, inputs=1).verdict == "undecided"
    result = percert.refute(lambda f: f.updates >= 0, inputs=2, max_epochs=1)
    assert result.verdict == "undecided"
    assert "training reached" in result.first_undecided


def test_retained_function_keeps_only_its_truth_table():
    functions = []
    percert.refute(lambda f: functions.append(f) or True, inputs=1)
    assert sorted(f.table for f in functions) == [0, 1, 2, 3]
    with pytest.raises(RuntimeError, match="while the predicate runs"):
        _ = functions[0].threshold


def test_smallest_inseparable_sample():
    def is_separable(X, y):
        return len({*map(tuple, X)}) < len(X) or percert.separable(X, y).verdict == "separable"

    result = percert.refute_on_samples(is_separable, [0, 0.5, 1], both_classes=True)
    assert (result.verdict, result.smallest) == ("refuted", True)
    X, y = result.counterexample
    assert len(X) == 3
    assert percert.separable(X, y).verdict == "not-separable"
    assert percert.refute_on_samples(is_separable, max_rows=2, both_classes=True).verdict == "holds"
    with pytest.raises(ZeroDivisionError):
        percert.refute_on_samples(lambda X, y: 1 / X[0][0])


def test_function_literal_round_trips():
    def is_round_trip_equal(f):
        parsed = percert.separable(str(f))
        return parsed.features == f.n and percert.equivalent(str(f), f).verdict == "equivalent"

    assert percert.refute(is_round_trip_equal, inputs=2).verdict == "holds"
