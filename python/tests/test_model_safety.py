"""Models, certificates and output files get the same protection as in the command."""

import shutil

import percert
import pytest
from command_cases import AND, CASES, TWO_BIT_INPUTS, XOR

INPUTS = CASES / "input"


@pytest.mark.parametrize("key", ["bias", "intercept"])
def test_dict_with_a_bias_key_raises(key):
    with pytest.raises(percert.InputError, match=key):
        percert.predict({"weights": [1, 1], "threshold": 0, key: -1.5}, TWO_BIT_INPUTS)


def test_binary_input_model_rejects_other_values():
    integers = percert.integerize(INPUTS / "real_model.json")
    assert integers.binary_inputs_only
    assert percert.predict(integers, TWO_BIT_INPUTS).outputs == [0, 0, 1, 1]
    with pytest.raises(percert.InputError) as exception_info:
        percert.predict(integers, [[0.5, 0]])
    assert exception_info.value.code == "input_mismatch"


def test_forged_certificates_are_rejected():
    assert not percert.verify(INPUTS / "relabelled_certificate.json", INPUTS / "xor_ab.csv")
    assert not percert.verify(INPUTS / "rescaled_certificate.json", INPUTS / "and_ab.csv")


def test_verify_takes_an_input_scale():
    result = percert.integerize(TWO_BIT_INPUTS, AND, input_scale=10)
    assert percert.verify(result, TWO_BIT_INPUTS, AND, input_scale=10)
    assert not percert.verify(result, TWO_BIT_INPUTS, AND, input_scale=5)


def test_function_readers():
    assert percert.equivalent(INPUTS / "phase_out.pla", "expr:a&b").verdict == "equivalent"
    assert percert.separable(INPUTS / "short_ob.pla").verdict == "separable"
    with pytest.raises(percert.InputError, match="000"):
        percert.integerize("game:[1500;1,000,700,600]")


def test_saving_does_not_replace_the_input(tmp_path):
    path = shutil.copy(INPUTS / "and_ab.csv", tmp_path)
    result = percert.separable(path)
    for save in (result.save, result.save_certificate):
        with pytest.raises(percert.InputError) as exception_info:
            save(path)
        assert exception_info.value.code == "file_conflict"
    assert (tmp_path / "and_ab.csv").read_bytes() == (INPUTS / "and_ab.csv").read_bytes()


def test_stale_model_at_the_output_path_raises(tmp_path):
    path = tmp_path / "model.json"
    percert.separable(TWO_BIT_INPUTS, AND, output=path)
    previous_content = path.read_bytes()
    with pytest.raises(percert.InputError) as exception_info:
        percert.separable(TWO_BIT_INPUTS, XOR, output=path)
    assert exception_info.value.code == "file_conflict"
    assert path.read_bytes() == previous_content
