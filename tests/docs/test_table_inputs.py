"""Tables as exporters write them give the right result, or an error that names the remedy."""

import bz2
import gzip
import json
import lzma
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from command_support import CASES, FIXTURES, get_answer, get_error_code, run_percert

STORED = FIXTURES / "reader-version-1"
PREDICTIONS = json.loads((STORED / "predictions.json").read_text())
SEPARABLE = {"verdict": "separable"}
NOT_SEPARABLE = {"verdict": "not-separable"}
ARFF = "@relation r\n@attribute x {}\n@attribute y {{a,b}}\n@data\n"


@pytest.fixture(autouse=True)
def copy_cases(working_directory):
    shutil.copytree(CASES, working_directory, dirs_exist_ok=True)


def get_error(line, expected_code=None):
    result = run_percert(line)
    code = get_error_code(result)
    assert code == (expected_code or code), result.stderr
    return result.stderr


def write_table(content):
    Path("table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "table"


def summarize_table(content, options=""):
    """The names and the rows that a certificate records, as "names; row -> labels; ..."."""
    get_answer(f"adaline {write_table(content)} {options} --certificate proof.json")
    problem = json.loads(Path("proof.json").read_text())["problem"]
    rows = [f"{row['x']} -> {row['y']}" for row in problem["rows"]]
    return "; ".join([" ".join(problem["feature_names"]), *rows])


ANSWERS = {
    "diagnose rownames.csv --label y": {"separation": "overlap", "feature_names": ["dose"]},
    "separable rownames.csv --features rownames": SEPARABLE,
    "separable id_small.csv --ignore id": NOT_SEPARABLE,
    "separable id_small.csv --features id,x": SEPARABLE,
    "separable row_numbers.data --ignore 1": NOT_SEPARABLE,
    "separable codes.csv --categorical code": SEPARABLE
    | {"feature_names": ["code=042", "code=0117", "code=117"]},
    "separable codes.arff": SEPARABLE,
    "separable label_1_10.arff": NOT_SEPARABLE | {"positive": "1.10", "negative": "1.1"},
    "separable label_1_10.arff --positive 1.1": {"positive": "1.1", "negative": "1.10"},
    "separable declared_na.arff": NOT_SEPARABLE | {"rows": 3},
    "diagnose level_order.arff --label y": {
        "references": {"dose": "low"},
        "coefficients": {"(intercept)": "finite", "dose=mid": "finite", "dose=high": "+inf"},
    },
    "diagnose level_order.arff --label y --reference dose=mid": {
        "references": {"dose": "mid"},
        "feature_names": ["dose=low", "dose=high"],
    },
    "separable r_date.arff": NOT_SEPARABLE | {"feature_names": ["day"]},
    "separable meka.arff": SEPARABLE | {"label": "tag"},
    "separable zero_based.svm": {"features": 3},
    "separable zero_based.svm --index-base 1": {"features": 2},
    "separable pandas_01.csv --header": SEPARABLE | {"rows": 4},
    "separable pandas_012.csv --header": SEPARABLE | {"rows": 4},
    "separable tab_decimal_comma.tsv": SEPARABLE | {"features": 3},
    "separable thousands.tsv --decimal comma": SEPARABLE,
    "separable excel_sep.csv": {"rows": 3, "label": "kind"},
    "diagnose dot_label.csv --label y --positive 1 --na-values . --missing drop-rows": {
        "separation": "complete"
    },
    "separable label_first.data --label 1 --positive R": {"features": 2},
    "separable decomposed_accent.csv": SEPARABLE | {"positive": "tea", "negative": "caf\xe9"},
    "diagnose float_sum.csv --label y --ignore total": {"separation": "overlap"},
    "diagnose float_sum.csv --label y --features 1-3": {"separation": "quasi-complete"},
    "separable keel.dat": SEPARABLE | {"label": "c"},
    "separable nominal_spaces.arff": SEPARABLE,
    "separable unicode_minus.csv": SEPARABLE,
    "separable single_quotes.csv": SEPARABLE | {"feature_names": ["x1=a", "x1=b", "x2"]},
    "separable libsvm.bz2": SEPARABLE,
    "separable r_write_table.tsv": NOT_SEPARABLE | {"rows": 5, "features": 1},
    "separable multilabel.svm": {"rows": 4, "features": 2},
}


@pytest.mark.parametrize("line", ANSWERS)
def test_case_has_its_answer_and_verifies(line):
    answer = get_answer(f"{line} --certificate proof.json")
    assert {key: answer[key] for key in ANSWERS[line]} == ANSWERS[line]
    assert get_answer(f"verify proof.json {line.split()[1]}")["verdict"] == "accepted"


ERRORS = {
    "separable id_small.csv": ("ambiguous_input", "column 1 (id)"),
    "separable row_numbers.data": ("ambiguous_input", "--ignore 1"),
    "separable undeclared.arff": ("invalid_value", "line 7, column 2 (c)"),
    "separable pandas_01.csv": ("ambiguous_input", "--header"),
    "separable pandas_012.csv": ("ambiguous_input", "--header"),
    "separable thousands.tsv": ("ambiguous_input", "--decimal"),
    "separable hash_row.csv --ignore note": ("ambiguous_input", "line 4"),
    "diagnose dot_label.csv --label y --positive 1": ("ambiguous_input", "--na-values"),
    "separable label_first.data": ("ambiguous_input", "--label 1"),
    "separable orange_numeric.tab": ("unsupported", "Orange"),
    "separable orange_numeric.tab --categorical 1 --missing drop-rows": ("unsupported", "Orange"),
    "diagnose float_sum.csv --label y": ("ambiguous_input", '"total"'),
    "diagnose grouped.csv --label dead,alive": ("unsupported", "grouped data"),
    "diagnose level_order.arff --label y --reference dose=none": ("unknown_name", '"none"'),
    "diagnose level_order.arff --label y --reference dose": ("invalid_option", "COL=VALUE"),
    "diagnose rownames.csv --label y --reference dose=1": ("invalid_option", "--categorical"),
    "separable rownames.csv --index-base 0": ("invalid_option", "LIBSVM"),
    "separable zero_based.svm --index-base 2": ("invalid_option", "0 or 1"),
    "separable zero_based.svm --na-values 0": ("invalid_option", "sparse"),
    "separable hex:e8 --na-values x": ("invalid_option", "--na-values"),
}


@pytest.mark.parametrize("line", ERRORS)
def test_case_is_an_error(line):
    expected_code, expected_text = ERRORS[line]
    assert expected_text in get_error(line, expected_code)


def make_counted_rows(header, start=1):
    return header + "".join(f"{start + i},{i % 3},{int(i > 5)}\n" for i in range(12))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        *[
            (make_counted_rows(f"{name},x,y\n"), "--ignore 1")
            for name in ("ID", "PassengerId", "case_no", "index", "Row", "X")
        ],
        ("x,patient_id,y\n5,903,0\n7,114,0\n5,527,1\n", "--ignore 2"),
        (make_counted_rows("", start=0), "--ignore 1"),
        ("kind,a,b\nu,1,1\nv,2,2\nu,3,3\nv,1,1\n", "--label 1"),
        ("X,x,y\n1,1,a\n2,2,a\n3,1,b\n4,2,b\n", "--ignore 1"),
        (
            "@relation r\n@attribute kind {a,b}\n@attribute x real\n@data\na,1.5\nb,2.5\na,3.5\n",
            "--label 1",
        ),
        ("# 1 retest,4,0\nok,1,0\nok,3,1\n", "comment or a row"),
        ("a|y\n" + "950|0\n" * 80 + "1.234|1\n", "--decimal"),
        pytest.param("a|y\n" + "1.234|0\n" * 3000 + "950|1\n", "--decimal", id="descending"),
        ("x,y\n1,0\n2,1\n3,unknown\n", "--na-values"),
        ("x,y\n1,no\n2,yes\n3,.\n", "--na-values"),
        ("x\ty\ncontinuous\tno yes\n\tclass\n1\tno\n2\tyes\n", "Orange"),
        (ARFF.format("{0,1}") + "0,a\n0.1,b\n", "line 6"),
        (ARFF.format("{u,v}") + "u,a\nNA,b\n", "declared"),
        (ARFF.format("{NA,v}") + "NA,a\n?,b\n", "missing"),
        (ARFF.format("date yyyy-MM-dd") + "2021-02-29,a\n", "line 5"),
        ("# Column indices are one-based\n1 0:1\n", "--index-base 0"),
        ("1,2 1:1\n1,a 1:1\n", "line 2"),
    ],
)
def test_ambiguous_table_is_an_error(content, expected):
    assert expected in get_error(f"separable {write_table(content)} --format auto")


@pytest.mark.parametrize("name", ["year", "dose", "x", "acid"])
def test_measurement_that_counts_upwards_is_a_feature(name):
    table = write_table(make_counted_rows(f"{name},z,y\n"))
    assert get_answer(f"separable {table}")["feature_names"] == [name, "z"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("0,1\n1,0\n2,1\n", "", "x1; 0 -> 1; 1 -> 0; 2 -> 1"),
        ("0,1\n1,0\n2,0\n", "", "x1; 0 -> 1; 1 -> 0; 2 -> 0"),
        ("a\ty\n1.125\t0\n2\t1\n", "", "a; 1.125 -> 0; 2 -> 1"),
        ("1,5|7|0\n2,5|8|1\n", "", "x1 x2; 1.5 7 -> 0; 2.5 8 -> 1"),
        ("sep=:\r\na:y\r\n1:0\r\n2:1\r\n", "", "a; 1 -> 0; 2 -> 1"),
        ("a,y\n1,0\n# 9,1\n2,1\n", "", "a; 1 -> 0; 2 -> 1"),
        ("a y\nann 5 0\nbob 6 1\neve 7 1\n", "", "a; 5 -> 0; 6 -> 1; 7 -> 1"),
        ("Row.names,a,y\nu,5,0\nv,6,1\n", "", "a; 5 -> 0; 6 -> 1"),
        ("'a, b','y'\n'1','n'\n2,\"y\"\n", "", "a, b; 1 -> 0; 2 -> 1"),
        ("a,y\n1e\u22121,\u22121\n2,1\n3,-1\n", "", "a; 0.1 -> 0; 2 -> 1; 3 -> 0"),
        (
            ".,1,0\n-9.0,2,0\n3,-9,1\n4,5,0\n6,7,1\n",
            "--na-values .,-9 --missing drop-rows",
            "x1 x2; 4 5 -> 0; 6 7 -> 1",
        ),
        ("x,y\n1,01\n2,1\n", "--categorical y", "x; 1 -> 0; 2 -> 1"),
        (ARFF.format("string") + "07,a\n7,b\n7,b\n", "", "x=07 x=7; 1 0 -> 0; 0 1 -> 1; 0 1 -> 1"),
        (
            "@relation 'r: -C -2'\n@attribute x real\n@attribute p {0,1}\n@attribute q {0,1}\n"
            "@data\n1,0,1\n2,1,0\n",
            "",
            "x; 1 -> 01; 2 -> 10",
        ),
        (
            "@relation r\n@attribute y {a,b}\n@attribute x real[0,9]\n@attribute z real\n"
            "@inputs x\n@output y\n@data\na,1,5\nb,2,6\n",
            "",
            "x; 1 -> 0; 2 -> 1",
        ),
        (" \n3,10 1:1\n 1:2\n10 1:3\n", "", "x1; 0 -> 00; 1 -> 11; 2 -> 00; 3 -> 01"),
    ],
)
def test_table_is_read_as_saved(content, options, expected):
    assert summarize_table(content, options) == expected


@pytest.mark.parametrize(
    ("pattern", "text", "fields"),
    [
        ("", "2020-03-01T04:05:06", (2020, 3, 1, 4, 5, 6)),
        (
            '"yyyy-MM-dd HH:mm:ss.SSS"',
            "'1969-12-31 23:59:58.250'",
            (1969, 12, 31, 23, 59, 58, 250000),
        ),
        ('"d MMM yyyy HH:mmZ"', "'5 Feb 2021 01:30+0100'", (2021, 2, 5, 0, 30)),
        ("yyyy", "2001", (2001, 1, 1)),
        ("HH:mm", "10:30", (1970, 1, 1, 10, 30)),
    ],
)
def test_arff_date_is_milliseconds_since_1970(pattern, text, fields):
    milliseconds = round(datetime(*fields, tzinfo=UTC).timestamp() * 1000)
    content = ARFF.format(f"date {pattern}") + f"{text},b\n"
    assert summarize_table(content) == f"x; {milliseconds} -> 1"


@pytest.mark.parametrize(
    "compute", [lambda a, b: a - b, lambda a, b: (a + b) / 3, lambda a, _: a * 1.8 + 32]
)
def test_computed_column_is_an_error_only_if_rows_are_separated(compute):
    pairs = [((i * 37 % 101) / 10, (i * 53 % 89) / 10) for i in range(200)]
    lines = [f"{a},{b},{compute(a, b)!r}" for a, b in sorted(pairs)]
    write_table("a,b,c,y\n" + "".join(f"{line},{int(i > 99)}\n" for i, line in enumerate(lines)))
    assert '"c"' in get_error("diagnose table --label y", "ambiguous_input")
    write_table("a,b,c,y\n" + "".join(f"{line},0\n{line},1\n" for line in lines))
    assert get_answer("diagnose table --label y")["separation"] == "overlap"


def test_proportions_are_grouped_data():
    table = write_table("x,p\n1,0.25\n2,0.5\n3,1\n")
    assert "grouped data" in get_error(f"diagnose {table} --label p")


def compress_zstd(data):
    """One raw block in a single-segment frame (RFC 8878), for fewer than 256 bytes."""
    header = b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)])
    return header + (len(data) << 3 | 1).to_bytes(3, "little") + data


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, compress_zstd])
def test_compressed_table_is_read_fully_or_rejected(compress):
    content = compress(b"a,y\n1,0\n") + compress(b"2,1\n")
    assert summarize_table(content) == "a; 1 -> 0; 2 -> 1"
    for corrupt_bytes in (content[:-3], content + b"3,0\n"):
        get_error(f"separable {write_table(corrupt_bytes)}", "syntax_error")


def test_gzip_checksum_is_checked_in_every_member():
    member = gzip.compress(b"1,0\n2,1\n", compresslevel=0)
    corrupt_bytes = member.replace(b"2,1", b"0,1")
    for content in (corrupt_bytes, corrupt_bytes + member, member + corrupt_bytes):
        assert "checksum" in get_error(f"separable {write_table(content)}")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"PAR1\x15\x04\x15\x00", "Parquet"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data"),
        (lzma.compress(b"X\n\0\0\0\3"), "R data"),
        (b"\x93NUMPY\1\0", "NumPy"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        (b"\x7fELF\2\1\1\0\0", "binary"),
    ],
)
def test_binary_format_is_named(content, name):
    message = get_error(f"separable {write_table(content)}", "unsupported")
    assert name in message
    assert "--encoding" not in message


def test_header_may_start_like_a_signature():
    assert summarize_table("PAR1,y\n1,0\n2,1\n") == "PAR1; 1 -> 0; 2 -> 1"


def test_declared_index_base_overrides_the_default():
    assert get_answer("predict zero_based_model.json zero_based.svm")["outputs"] == [1, 0]
    table = write_table("1 1:1\n0 2:1\n")
    assert get_answer(f"predict zero_based_model.json {table} --index-base 0")["outputs"] == [1, 0]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("x,y\n1,0\n-9,1\n3,1\n", "--na-values -9 --missing drop-rows"),
        ("1 1:1\n0 2:1\n", "--index-base 0"),
        ("x,y\n1,1.1\n2,1.10\n", "--categorical y"),
        ("x,y\n07,0\n7,1\n", "--categorical x --reference x=7"),
        ("1,2 1:1\n2 2:1\n 3:1\n", ""),
    ],
)
def test_predict_reads_the_table_as_train_did(content, options):
    training_result = get_answer(f"train {write_table(content)} {options} -o model.json")
    prediction_result = get_answer("predict model.json table")
    assert (prediction_result["rows"], prediction_result["errors"]) == (training_result["rows"], 0)


def test_exported_scripts_have_the_notes_as_comments():
    note = get_answer("separable rownames.csv --certificate proof.json")["notes"][0]
    for source, language, comment_prefix in [
        ("rownames.csv", "smt2", ";"),
        ("proof.json", "smt2", ";"),
        ("proof.json", "lean", "--"),
    ]:
        line = get_answer(f"export {source} --to {language}")["text"].partition("\n")[0]
        assert line.startswith(comment_prefix)
        assert line.endswith(note)
    table = write_table("rownames,x,y\n1,1,0\n2,2,1\n")
    get_answer(f"integerize {table} -o model.json")
    assert "(rownames)" in get_answer("export model.json --to c")["text"]


@pytest.mark.parametrize("path", sorted(STORED.glob("*.certificate.json")), ids=lambda p: p.name)
def test_certificate_of_reader_version_1_verifies(path):
    table = path.name.removesuffix(".certificate.json")
    assert get_answer(f"verify {path} {table}")["verdict"] == "accepted"


@pytest.mark.parametrize("table", PREDICTIONS)
def test_model_of_reader_version_1_predicts_as_before(table):
    answer = get_answer(f"predict {STORED}/{table}.model.json {table}")
    assert {key: answer[key] for key in PREDICTIONS[table]} == PREDICTIONS[table]


def test_verify_reports_that_the_current_reader_differs():
    stored = STORED / "thousands.tsv.certificate.json"
    piped_result = run_percert(f"verify {stored} -", input=Path("thousands.tsv").read_text())
    assert piped_result.returncode == 0
    assert "percert 0.1.0" in piped_result.stdout
    assert "decimal" in piped_result.stdout
    assert run_percert(f"verify {stored} unicode_minus.csv").returncode != 0

    certificate = json.loads(stored.read_text())
    for version in (2, 3):
        certificate["unchecked"]["input"]["reader_version"] = version
        Path("proof.json").write_text(json.dumps(certificate))
        get_error("verify proof.json thousands.tsv")


def test_apostrophes_on_different_lines_are_text():
    table = write_table("name,x,y\n'Tis,5,0\nrunnin',2,1\nb,1,0\nb,3,1\n")
    answer = get_answer(f"separable {table} --ignore name")
    assert (answer["rows"], answer["verdict"]) == (4, "not-separable")


@pytest.mark.parametrize(
    ("relation", "label"),
    [("'study:1-weka.filters.unsupervised.attribute.Remove -C 1'", "y"), ("'scene -C 1'", "t")],
)
def test_only_meka_selects_labels_in_the_relation(relation, label):
    attributes = "".join(f"@attribute {name} {{0,1}}\n" for name in "tuy")
    table = write_table(f"@relation {relation}\n{attributes}@data\n0,0,0\n0,1,1\n1,0,1\n")
    assert get_answer(f"separable {table}")["label"] == label


def test_every_level_of_a_pandas_index_is_dropped():
    table = write_table(",,dose,y\ns,0,1,0\ns,1,2,0\ns,2,1,1\ns,3,2,1\n")
    answer = get_answer(f"separable {table}")
    assert (answer["feature_names"], answer["verdict"]) == (["dose"], "not-separable")


@pytest.mark.parametrize("name", ["_n", "_N_", "rn", "_c0", "X", "X1", "Column1", "VAR1", "№"])
def test_a_row_counter_with_a_generated_name_is_rejected(name):
    table = write_table(make_counted_rows(f"{name},dose,y\n"))
    assert "--ignore 1" in get_error(f"separable {table}")


@pytest.mark.parametrize(
    "content",
    [
        make_counted_rows("X,Y,class\n"),
        make_counted_rows("X1,X2,class\n"),
        "index,x,y\n35,1,0\n72,2,1\n51,3,0\n",
    ],
)
def test_a_measurement_with_the_name_of_an_index_is_a_feature(content):
    assert len(get_answer(f"separable {write_table(content)}")["feature_names"]) == 2


def test_declared_levels_are_never_merged():
    table = write_table(ARFF.format("{true,TRUE,1}") + "true,a\n1,b\n")
    assert get_answer(f"separable {table}")["verdict"] == "separable"
    table = write_table(ARFF.format("{'p ',p}") + "'p ',a\np,b\n")
    assert "rename" in get_error(f"separable {table}")


def test_an_older_stata_file_is_named():
    assert "Stata" in get_error(f"separable {write_table(bytes([114, 2, 1, 0, 2, 0, 9, 0]))}")
