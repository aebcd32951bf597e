import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runners.judge.elements import Declared, columns
from runners.judge.outcomes import combined
from runners.judge.values import Expectation
from runners.launches import Element

ELEMENTS = {"f2": Element.HALF, "f4": Element.FLOAT, "f8": Element.DOUBLE, "i4": Element.INTEGER}


def judged(expected, got, dtype="f4", reordered=(), rounded=()):
    def raw(values):
        return np.array(values, dtype).view(np.uint8)

    runs, everything = [raw(each) for each in (expected, *reordered)], np.ones(len(raw(got)), bool)
    found = columns(everything, np.zeros(len(everything), np.uint8), Declared("out", ELEMENTS[dtype]))
    return combined(Expectation("out", each, runs, lambda: list(map(raw, rounded))).judge(raw(got)) for each in found)


@pytest.mark.parametrize(
    ("expected", "got", "dtype", "verdict"),
    [
        ([1_000_000_000, 2], [1_000_000_001, 2], "i4", "differs"),
        ([1.0, 2.0], [1.000001, 2.0], "f4", "matches"),
        ([1.0, 2.0], [1.0001, 2.0], "f4", "differs"),
        ([1.0, 2.0], [1.000001, 2.0], "f8", "differs"),
        ([1, 2, 3, 4], [1.001, 2, 3, 4], "f2", "matches"),
        ([1e-20, 2e-20], [0, 0], "f4", "differs"),
        ([1e30, 1, 1, 1], [1e30, 1, 1, 1.5], "f4", "differs"),
        ([1e-12, 1e-12, 1e-9, 1, 1, 1, 1e6, 1e12], [0, 0, 0, 1, 1, 1, 1e6, 1e12], "f4", "differs"),
        ([1e-7, 1e-7, 1, 1, 1, 1], [0, 2e-7, 1, 1, 1, 1], "f4", "matches"),
        ([np.nan, 1], [np.nan, 1], "f4", "matches"),
        ([np.nan, 1], [1, 1], "f4", "differs"),
        ([1, 1], [np.nan, 1], "f4", "differs"),
        ([np.inf, 1], [3e38, 1], "f4", "differs"),
        ([np.inf, 1], [-np.inf, 1], "f4", "differs"),
    ],
)
def test_integers_are_exact_and_floats_get_a_tolerance_that_scales(expected, got, dtype, verdict):
    assert judged(expected, got, dtype).verdict == verdict


def test_a_mismatch_names_the_element_both_values_the_count_and_where():
    got = np.arange(256)
    got[192:] = 7
    found = judged(np.arange(256), got, "i4").mismatch
    assert str(found) == "out[192] is 7, and 192 in the original. 64 of 256 differ."
    assert found.spread == (0.0,) * 48 + (1.0,) * 16


def test_a_sum_may_move_as_far_as_rounding_moves_the_original_and_no_further():
    rounded = [[100.01, 1], [99.99, 1]]
    assert judged([100, 1], [100.01, 1], rounded=rounded).verdict == "matches"
    assert judged([100, 1], [100.1, 1], rounded=rounded).verdict == "differs"


def test_a_rare_element_may_move_as_far_as_rounding_moves_most_others():
    expected, rounded = np.full(200, 100.0), np.full(200, 100.01)
    rounded[0] = 100.0001

    def verdict(*first):
        return judged(expected, [*first, *expected[len(first) :]], rounded=[rounded]).verdict

    assert (verdict(100.01), verdict(100.1)) == ("matches", "differs")
    rounded[:3] = 100.0001
    assert verdict(100.01, 100.01, 100.01) == "differs"
    rounded[0] = 100
    assert verdict(100.01) == "differs"


def test_a_rare_small_element_may_keep_the_error_of_the_large_ones_that_cancelled_in_it():
    expected, rounded = np.full(200, 100.0), np.full(200, 100.001)
    expected[0], rounded[0] = 1, 1.000001
    assert judged(expected, [1.001, *expected[1:]], rounded=[rounded]).verdict == "matches"
    expected[0], rounded[0] = 0.01, 0.01000001
    assert judged(expected, [0.011, *expected[1:]], rounded=[rounded]).verdict == "differs"


def test_a_result_that_rounding_decides_proves_nothing():
    assert judged([1e-7, 1e-7], [3e-7, 1e-7], rounded=[[5e-7, 1e-7]]).verdict == "compiles"


def test_an_order_left_to_atomics_is_compared_without_order():
    reordered = [[4, 3, 2, 1]]
    assert judged([1, 2, 3, 4], [2, 1, 4, 3], "i4", reordered).verdict == "matches"
    assert judged([1, 2, 3, 4], [2, 1, 4, 4], "i4", reordered).verdict == "differs"


def test_an_element_of_a_shuffled_stretch_may_have_stayed_in_place_by_chance():
    expected, reordered = [1, 2, 3, 4, 5, *[0] * 11], [[5, 4, 3, 2, 1, *[0] * 11]]
    assert judged(expected, [2, 3, 1, 5, 4, *[0] * 11], "i4", reordered).verdict == "matches"
    assert judged(expected, [2, 3, 0, 5, 4, *[0] * 10, 1], "i4", reordered).verdict == "differs"


def test_a_race_in_the_original_proves_nothing_but_its_stable_results_must_agree():
    reordered = [[9, 2, 3, 4]]
    assert judged([1, 2, 3, 4], [1, 2, 3, 4], "i4", reordered).verdict == "compiles"
    assert judged([1, 2, 3, 4], [1, 2, 3, 5], "i4", reordered).verdict == "differs"


@settings(derandomize=True, deadline=None)
@given(st.data())
def test_every_wanted_byte_is_compared_exactly_once(data):
    wanted = np.array(data.draw(st.lists(st.booleans(), min_size=16, max_size=16))).repeat(data.draw(st.integers(1, 8)))
    seen_as = np.array(data.draw(st.lists(st.integers(0, 5), min_size=4, max_size=4)), np.uint8).repeat(
        len(wanted) // 4
    )
    declared = Declared("out", data.draw(st.sampled_from(Element)), data.draw(st.sampled_from([1, 2, 4, 8, 12])))
    times = np.zeros(len(wanted), int)
    for column in columns(wanted, seen_as, declared):
        times.reshape(-1, column.size)[column.slots] += 1
    assert (times == wanted).all()
