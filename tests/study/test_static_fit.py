import json
from pathlib import Path

import numpy as np
import pytest

from defectguard.datasets.model_files import bundled_folder, write_part
from defectguard.datasets.static_model import StaticModel, load_static_model
from defectguard.datasets.tables import read_table, read_whole_table
from defectguard.errors import DefectGuardError
from defectguard.metrics.measure import measure
from defectguard.risk.files.static import static_scores
from defectguard.study.training.static_fit import BLUR, fit_reference, fit_sources
from defectguard.study.training.train import train

DATA = Path(__file__).parents[3] / "shared" / "data"


def write_table(path, header="loc,max_cc,bug", rows=200, repeats=0):
    rng = np.random.default_rng(rows)
    bug = np.arange(rows) % 3 == 0
    values = np.exp(rng.normal(4, 1, (rows, 2)) + bug[:, None]).round().astype(int)
    lines = [header, *(f"{a},{b},{int(y)}" for (a, b), y in zip(values, bug, strict=True))]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines + ["1,1,0"] * repeats))
    return path


def script(lines):
    return measure("a.py", "".join(f"x{i} = {i}\n" for i in range(lines)).encode()).file


@pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")
def test_training_reproduces_the_bundled_sources(tmp_path):
    write_part(tmp_path / "sources.json", fit_sources([DATA])[0])
    assert (tmp_path / "sources.json").read_text() == (bundled_folder() / "sources.json").read_text()


def test_training_on_made_up_sets_is_reproducible_and_finds_their_class_gaps(made_up_sets, tmp_path):
    for folder in ("first", "second"):
        train([made_up_sets], tmp_path / folder)
    first, second = ((tmp_path / folder / "sources.json").read_text() for folder in ("first", "second"))
    assert first == second
    bundled = json.loads((bundled_folder() / "sources.json").read_text())["sources"]
    for ours, theirs in zip(json.loads(first)["sources"], bundled, strict=True):
        assert (ours["name"], ours["projects"]) == (theirs["name"], theirs["projects"])
        assert len(ours["columns"]) == 3
        gaps = []
        for table in map(read_whole_table, (made_up_sets / ours["name"]).iterdir()):
            logs = np.log1p(table.values[:, [list(table.columns).index(c) for c in ours["columns"].values()]])
            gaps.append((logs[table.defective].mean(0) - logs[~table.defective].mean(0)) / logs.std(0))
        assert ours["class_gap"] == pytest.approx(np.mean(gaps, axis=0), abs=2e-6)


def test_a_trained_source_scores_as_its_table_does(tmp_path):
    path, files = write_table(tmp_path / "ours.csv"), [script(5), script(50), script(500)]
    model = StaticModel(fit_sources([path])[0].sources, load_static_model(bundled_folder()).reference)
    from_rows = static_scores(files, model, source=read_table(path)).scores
    np.testing.assert_allclose(static_scores(files, model).scores, from_rows)


def test_a_folder_is_one_source_with_the_metrics_that_its_tables_share(tmp_path):
    write_table(tmp_path / "team" / "a.csv")
    write_table(tmp_path / "team" / "b.CSV", "loc,avg_cc,bug", rows=90)
    (tmp_path / "team" / "README.md").write_text("Not a table")
    fitted, notices = fit_sources([tmp_path / "team", write_table(tmp_path / "other.csv")])
    other, team = fitted.sources
    assert (other.name, team.name, team.projects, team.rows) == ("other", "team", ["a", "b"], 290)
    assert team.columns == {"code_lines": "loc"}
    assert notices[-1] == "team: left out max_cyclomatic, mean_cyclomatic, which not every table has"


def test_no_component_collapses_onto_a_repeated_row(tmp_path):
    (source,) = fit_sources([write_table(tmp_path / "ours.csv", repeats=100)])[0].sources
    assert min(np.trace(each.covariance) for each in source.clean + source.defective) > 4 * BLUR


def test_what_cannot_be_trained_on_is_refused(tmp_path):
    (tmp_path / "empty").mkdir()
    write_table(tmp_path / "mixed" / "a.csv", "loc,dit,bug")
    write_table(tmp_path / "mixed" / "b.csv", "max_cc,dit,bug")
    cases = {
        "would reveal them": [write_table(tmp_path / "tiny.csv", rows=9)],
        "holds no table": [tmp_path / "empty"],
        "share no metric": [tmp_path / "mixed"],
        "'all' is taken": [write_table(tmp_path / "all.csv")],
        "'a' is taken": [write_table(tmp_path / "a.csv"), tmp_path / "mixed" / "a.csv"],
        "cannot read": [tmp_path / "absent"],
        "no labelled table": [],
    }
    for message, paths in cases.items():
        with pytest.raises(DefectGuardError, match=message):
            fit_sources(paths)


def test_each_repository_has_one_vote_in_the_reference():
    reference = fit_reference([[script(1), script(7)] * 50, [script(15), script(63)], []])
    lines = reference.features.index("lines")
    assert (reference.repositories, reference.files) == (2, 102)
    assert reference.mean[lines] == pytest.approx(3.5 * np.log(2))
    assert reference.covariance[lines][lines] == pytest.approx(np.log(2) ** 2)
    with pytest.raises(DefectGuardError, match="at least two source files"):
        fit_reference([[script(1)]])
