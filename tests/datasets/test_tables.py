import random
from pathlib import Path

import pytest

from defectguard.datasets import sheets
from defectguard.datasets.columns import match_columns
from defectguard.datasets.tables import read_table, read_whole_table
from defectguard.errors import DefectGuardError

VARIANTS = Path(__file__).parents[3] / "shared" / "data" / "variants"
CSV = "name,loc,avg_cc,bug\nA,10,1.5,0\nsum,1200,2.25,3\nC,30,1,0\nD,400,7.125,1\n"
EUROPEAN = CSV.replace(",", ";").replace(".", ",")
ARFF = (
    "% A comment\n@RELATION\tdemo\n@attribute\tloc numeric\n@attribute 'avg_cc' real\n"
    "@attribute defects {true,false}\n\n@data\n10,1.5,false\n1200,2.25,true\n30,1,false\n400,7.125,true\n"
)
VALUES = [[10, 1.5], [1200, 2.25], [30, 1], [400, 7.125]]
DEFECTIVE = [False, True, False, True]


def with_labels(clean, defective):
    return (
        CSV.replace(",0\n", f",{clean}\n")
        .replace(",3\n", f",{defective}\n")
        .replace(",1\n", f",{defective}\n")
    )


def with_column(header, cells):
    return "".join(f"{line},{cell}\n" for line, cell in zip(CSV.split(), [header, *cells], strict=True))


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


SAME_TABLE = {
    "clean": CSV,
    "arff": ARFF,
    "arff from Windows": ARFF.replace("\n", "\r\n").encode("utf-8-sig"),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "Unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "Latin-1 name": CSV.replace("A,", "É,").encode("latin-1"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "decimal commas": EUROPEAN,
    "decimal commas beside a version": 'version,loc,avg_cc,bug\n1.3,10,"1,5",0\n'
    '1.3,1200,"2,25",3\n1.3,30,1,0\n1.3,400,"7,125",1\n',
    "quoted decimal commas": "".join('"' + row.replace(";", '","') + '"\n' for row in EUROPEAN.split()),
    "thousands dots": EUROPEAN.replace("1200", "1.200"),
    "thousands commas": CSV.replace("1200", '"1,200"'),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "padded": CSV.replace(",", " ; ").replace("\n", " ; \n"),
    "title": "sep=,\nBugs, by class, 2024\n,,,\n" + CSV,
    "empty rows": CSV.replace("\nC", "\n\n,,,\nC") + "\n\n",
    "footer": CSV + "Total,1640,11.875,4\nExported on Monday\n",
    "upper case": CSV.upper(),
    "yes or no": with_labels("No", "YES"),
    "true or false": with_labels("FALSE", "true"),
    "signs": with_labels("-1", "+1"),
    "class names": CSV.replace("name", "class"),
    "repeated name": with_column("name", "wxyz"),
    "derived label": with_column("majorBugs", "1100"),
    "Halstead's estimate": with_column("halstead_bugs", "1100"),
    "gap in an unused column": with_column("dit", ["", "?", "1", "x"]),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(save, content):
    table = read_table(save(content))
    assert list(table.columns) == ["code_lines", "mean_cyclomatic"]
    assert (table.values.tolist(), table.defective.tolist()) == (VALUES, DEFECTIVE)


REFUSED = {
    "is empty": " \n",
    "no data rows": "loc,bug\n",
    "no header": "1,2\n3,4\n",
    "NUL bytes": b"PK\x03\x04\0\0",
    "name it with --label": CSV.replace("bug", "debug"),
    "several columns could be the label .*'bug', 'defects'": with_column("defects", "1100"),
    "several different columns are named 'LOC'": with_column("LOC", "1234"),
    "4 complete rows are defective and 0 are clean": with_labels(1, 2),
    "line 2: 'maybe' in column 'bug' is not a label": with_labels("maybe", "yes"),
    "negative counts": with_labels(-2, 1),
    "line 4: 'many' in column 'loc' is not a number": CSV.replace("30", "many"),
    "'1e999' in column 'loc' is not a number": CSV.replace("30", "1e999"),
    "line 3: '1.200' .* decimal or thousands": "loc;bug\n1;0\n1.200;1\n",
    "line 3 has 5 cells": CSV.replace("2.25", "2,25"),
    "quote on line 3 is not closed": CSV.replace("sum", '"sum'),
    "none of its columns .*'dit'": CSV.replace("loc,avg_cc", "dit,noc"),
    "every metric column is constant": "loc,bug\n" + "5,0\n5,1\n" * 2,
    "no metric column holds numbers": "loc,bug\n" + "?,0\n?,1\n" * 2,
    "not valid ARFF.*line 10": ARFF.replace("30,1,false", "30,1,100%"),
    "10,000,000 cells": "loc,bug" + ",x" * 1000 + "\n1,0" * 10_000,
    "at most 2000 columns": "loc,bug" + ",x" * 2000,
}


@pytest.mark.parametrize(("message", "content"), REFUSED.items(), ids=REFUSED)
def test_a_refusal_names_the_file_and_the_cause(save, message, content):
    with pytest.raises(DefectGuardError, match=rf"table\.csv: .*{message}"):
        read_table(save(content))


def test_a_missing_or_oversized_table_is_refused(save, tmp_path, monkeypatch):
    with pytest.raises(DefectGuardError, match="cannot read it"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(sheets, "LARGEST_FILE", 10)
    with pytest.raises(DefectGuardError, match="at most"):
        read_table(save(CSV))


def test_the_label_can_be_named(save):
    path = save(with_column("Hot fixes", "1100"))
    assert read_table(path, "hot_fixes").defective.tolist() == [True, True, False, False]
    with pytest.raises(DefectGuardError, match="no column is named 'typo'"):
        read_table(path, "typo")


def test_every_treatment_is_stated(save):
    table = read_table(save(with_column("max_cc", "????") + "E,,1,0\nF,-1,1,0\nG,5,1,?\n"))
    assert table.values.tolist() == VALUES
    assert table.notices == [
        "table.csv: read the negative values of 'loc' as missing",
        "table.csv: left out the mostly empty column 'max_cc'",
        "table.csv: dropped 3 of 7 rows for a missing metric or label",
        "table.csv: 2 of 4 rows are defective by the label 'bug' (above 0); "
        "using 2 of 4 columns ('loc', 'avg_cc')",
    ]


@pytest.mark.parametrize("header", ["id", "version", "Unnamed: 0", "", "class_id", "criticalBugs", "defects"])
def test_identifiers_and_other_labels_are_never_features(save, header):
    assert list(read_whole_table(save(with_column(header, "1234")), "bug").columns) == ["loc", "avg_cc"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ("wmc loc n", {"functions": "wmc", "code_lines": "loc"}),
        ("wmc numberOfMethods", {"function_cyclomatic": "wmc", "functions": "numberOfMethods"}),
        ("loc v(g) n", {"code_lines": "loc", "cyclomatic": "v(g)", "halstead_length": "n"}),
        ("LOC_TOTAL LOC_EXECUTABLE", {"code_lines": "LOC_EXECUTABLE"}),
        ("MaxCyclomatic MaxCyclomaticStrict", {"max_cyclomatic": "MaxCyclomaticStrict"}),
        ("path risk lines cognitive", {"lines": "lines", "cognitive": "cognitive"}),
    ],
)
def test_columns_are_matched_by_meaning(headers, expected):
    assert match_columns(headers.split()) == expected


@pytest.mark.parametrize("content", [CSV, EUROPEAN, ARFF], ids=["csv", "european", "arff"])
def test_a_mangled_table_is_read_or_refused_in_one_line(save, content):
    rng = random.Random(0)
    refused = 0
    for _ in range(200):
        characters = list(content)
        for _ in range(rng.randint(1, 4)):
            characters[rng.randrange(len(characters))] = rng.choice([*",;\"'\n\t%@{}?\\.-e9\x1b²", ""])
        try:
            table = read_table(save("".join(characters)))
        except DefectGuardError as error:
            refused += 1
            assert str(error).isprintable()
        else:
            assert table.values.shape == (len(table.defective), len(table.columns))
            assert (table.values >= 0).all()
    assert 0 < refused < 200


LIKE_PUBLISHED = {
    "PROMISE's CSV": "name,version,name,wmc,loc,bug\r\nshop,1.3,a.Cart,3,10,0\r\nshop,1.3,a.Till,9,80,2\r\n"
    "shop,1.3,a.Item,1,5,0\r\nshop,1.3,a.Tax,7,60,1",
    "PROMISE's ARFF": "%%%\r\n% A, b\r\n\r\n\r\n@relation shop\r\n@attribute branch_count numeric\r\n"
    "@attribute total_loc numeric\r\n@attribute defects {false,true}\r\n\r\n@data \r\n"
    "3,10,false\r\n9,80,true\r\n1,5,false\r\n7,60,true",
    "the Bug Prediction Dataset": "classname ; numberOfFixesUntil: ; linesAddedUntil: ; bugs ; "
    "nonTrivialBugs ; majorBugs ; \na::Cart ; 3 ; 10.0 ; 0 ; 0 ; 0 ; \na::Till ; 9 ; 80.0 ; 2 ; 1 ; 1 ; \n"
    "a::Item ; 1 ; 5.0 ; 0 ; 0 ; 0 ; \na::Tax ; 7 ; 60.0 ; 1 ; 0 ; 0 ; \n",
}


@pytest.mark.parametrize("content", LIKE_PUBLISHED.values(), ids=LIKE_PUBLISHED)
def test_tables_laid_out_as_published_ones_are(save, content):
    table = read_whole_table(save(content))
    assert table.values.tolist() == [[3, 10], [9, 80], [1, 5], [7, 60]]
    assert table.defective.tolist() == DEFECTIVE


@pytest.mark.skipif(not VARIANTS.is_dir(), reason="needs ../shared/data")
@pytest.mark.parametrize(
    ("name", "shape", "defective"),
    [
        ("ant-1.3.csv", (125, 20), 20),
        ("ant-1.4.csv", (178, 20), 40),
        ("ar1-promise.arff", (121, 29), 9),
        ("equinox.csv", (324, 15), 129),
    ],
)
def test_tables_as_researchers_get_them(name, shape, defective):
    table = read_whole_table(VARIANTS / name)
    assert (table.values.shape, table.defective.sum()) == (shape, defective)
