from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from defectguard.datasets.tables import read_whole_table
from defectguard.papers import trials
from defectguard.papers.benchmark import benchmark
from defectguard.papers.catalogue import RECIPES, build
from defectguard.papers.measures import measure
from defectguard.papers.protocol import CLASSIFIERS, METHODS, WITHOUT_SOURCE, Protocol
from defectguard.papers.results import MEASURES
from defectguard.transfer.base import log_scale
from defectguard.transfer.ccpdp import Ccpdp
from defectguard.transfer.coral import Coral
from defectguard.transfer.dsl import Dsl

DATA = Path(__file__).parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")
methods = pytest.mark.parametrize("name", METHODS)


def figures(result, target=None):
    rows = [row for row in result.results if target in (None, row.target)]
    return {(row.source, row.target, row.method): [*map(row.of, MEASURES)] for row in rows}


def arrays(seed, rows=90):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 3 == 0
    return rng.normal(0, 1, (rows, 1)) + rng.normal(0, 1, (rows, 7)) + 3 * y[:, None], y


def test_every_method_has_a_recipe():
    assert tuple(RECIPES) == METHODS


@methods
def test_a_method_finds_plain_defects_whatever_the_order_of_the_rows(name):
    (source, labels), (target, truth) = arrays(0), arrays(1)
    order = np.random.default_rng(0).permutation(len(target))
    scores, shuffled = (
        build(name, Protocol(), 0).fit(source, labels, X).scores_ for X in (target, target[order])
    )
    np.testing.assert_allclose(shuffled, scores[order], atol=1e-7)
    assert measure(-scores if name == "manualup" else scores, truth).auc > 0.85


@pytest.mark.parametrize("name", [name for name in METHODS if name not in WITHOUT_SOURCE])
def test_a_method_learns_from_the_sources_labels(name):
    (source, labels), (target, truth) = arrays(0), arrays(1)
    assert measure(build(name, Protocol(), 0).fit(source, ~labels, target).scores_, truth).auc < 0.2


@methods
@pytest.mark.parametrize("classifier", ["discriminant", "own"])
@pytest.mark.filterwarnings("error")
def test_the_smallest_and_flattest_tables_score_finitely(name, classifier):
    labels = np.array([True, True, False, False])
    one_column, flat = np.array([[1.0], [2], [2], [9]]), np.ones((4, 1))
    collinear = one_column * [1, 2, 0, 1e12]
    for source, target in [(one_column,) * 2, (flat, one_column), (flat, flat), (collinear, collinear + 1)]:
        scores = build(name, Protocol(classifier=classifier), 0).fit(source, labels, target).scores_
        assert scores.shape == (4,)
        assert np.isfinite(scores).all()


def test_a_target_sorted_by_label_gives_the_same_figures(tmp_path, write_project):
    found = []
    for folder, arrange in (("plain", None), ("sorted", lambda table: table[table[:, -1].argsort()])):
        write_project(tmp_path / folder / "a.csv", 0)
        write_project(tmp_path / folder / "b.csv", 1, arrange=arrange)
        found.append(figures(benchmark(tmp_path / folder, Protocol(kernel="narrow")), target="b"))
    assert len(found[0]) == len(METHODS)
    assert found[0] == found[1]


def test_no_method_is_given_anything_that_depends_on_the_targets_labels(tmp_path, write_project, monkeypatch):
    given = []

    def record(_, batches, count):
        given.append([[array.tolist() for array in trial.inputs[0]] for trial in batches])
        return [(np.zeros(60), 0.0)] * count

    def relabel(table):
        table[:, -1] = np.roll(table[:, -1], 1)
        return table

    monkeypatch.setattr(trials, "map_batches", record)
    for arrange in (None, relabel):
        write_project(tmp_path / "a.csv", 0, arrange=arrange)
        write_project(tmp_path / "b.csv", 1)
        benchmark(tmp_path)
    count = len(METHODS)  # these have a as their target, and the rest as their source
    assert given[0][:count] == given[1][:count]
    assert given[0][count:] != given[1][count:]


@pytest.mark.parametrize(
    ("name", "method", "scale"),
    [("coral", Coral, log_scale), ("dsl", Dsl, log_scale), ("ccpdp", Ccpdp, np.array)],
)
def test_the_benchmark_runs_the_scans_methods_with_their_defaults(data, name, method, scale):
    source, target = (read_whole_table(data / "tools" / file) for file in ("d.csv", "e.csv"))
    scores = method().fit(scale(source.values), source.defective, scale(target.values)).scores_
    expected = measure(scores.round(9), target.defective)
    found = figures(benchmark(data, Protocol((name,), ("tools",), classifier="own")))["d", "e", name]
    assert found == pytest.approx([*map(expected.of, MEASURES)])


def test_repeats_average_over_consecutive_seeds(data):
    first, second, both = (
        benchmark(data, Protocol(("ctkcca", "coral"), ("tools",), kernel="narrow", **options)).results
        for options in ({"seed": 5}, {"seed": 6}, {"seed": 5, "repeats": 2})
    )
    assert first[0].auc != second[0].auc
    assert both[0].auc == pytest.approx((first[0].auc + second[0].auc) / 2)
    assert both[0].deviation.auc == pytest.approx(abs(first[0].auc - second[0].auc) / 2)
    assert (both[1].auc, both[1].deviation.auc) == (first[1].auc, 0)


def test_several_sources_outvote_a_misleading_one(data, write_project):
    def flip(table):
        table[:, -1] ^= 1
        return table

    write_project(data / "web" / "0.csv", 9, arrange=flip)
    alone, together = (
        figures(benchmark(data, Protocol(("coral",), ("web",), sources=s))) for s in ("each", "all")
    )
    assert len(together) == 4
    assert alone["0", "a", "coral"][0] < 0.2 < 0.8 < together["0+b+c", "a", "coral"][0]


def test_each_classifier_gives_its_own_scores():
    (source, labels), (target, truth) = arrays(0), arrays(1)
    scores = [
        build("coral", Protocol(classifier=name), 0).fit(source, labels, target).scores_
        for name in CLASSIFIERS
        if name != "own"
    ]
    assert len(np.unique(scores, axis=0)) == len(scores)
    assert min(measure(each, truth).g_measure for each in scores) > 0.8


def test_tables_are_matched_by_column_name(data, write_project):
    protocol = Protocol(("coral", "manualdown"), ("tools",))
    expected = figures(benchmark(data, protocol))
    header = ("RFC", "CBO", "WMC", "LOC")
    write_project(data / "tools" / "e.csv", 4, header=header, arrange=lambda table: table[:, [3, 2, 1, 0, 4]])
    write_project(data / "tools" / "f.csv", 5, header=("executable_loc", "call_pairs"))
    result = benchmark(data, protocol)
    assert figures(result) == expected
    assert "d and f share no metric column, so they make no pair" in result.notices


def test_a_copied_project_is_pointed_out(data, write_project):
    write_project(data / "tools" / "e.csv", 3, arrange=lambda table: table[::-1])
    (notice,) = benchmark(data, Protocol(("coral",))).notices
    assert notice.startswith("d and e hold the same rows")


def test_the_means_on_made_up_sets(made_up_sets):
    result = benchmark(made_up_sets, Protocol(("coral", "dsl", "manualdown")))
    assert len(result.results) == 3 * 46
    means = {(mean.method, mean.dataset): mean.auc for mean in result.means}
    for name in ("aeeem", "relink", "softlab"):
        tables = map(read_whole_table, (made_up_sets / name).iterdir())
        by_size = np.mean([roc_auc_score(table.defective, table.values[:, 0]) for table in tables])
        assert means["manualdown", name] == pytest.approx(by_size)
        assert min(means["coral", name], means["dsl", name]) > by_size + 0.15


def test_ccpdp_varies_with_its_seed_and_beats_flagging_everything(made_up_sets):
    source, target = (read_whole_table(made_up_sets / "aeeem" / f"{name}.arff") for name in ("EQ", "JDT"))
    scores = [
        build("ccpdp", Protocol(), seed).fit(source.values, source.defective, target.values).scores_
        for seed in range(4)
    ]
    assert len(np.unique(scores, axis=0)) == 4
    everything = measure(np.ones(len(target.values)), target.defective).f1
    assert min(measure(each, target.defective).f1 for each in scores) > everything + 0.1


@needs_data
def test_the_documented_means_on_the_papers_data():
    result = benchmark(DATA, Protocol(("coral", "dsl", "manualdown")))
    assert len(result.results) == 3 * 46
    assert result.protocol.datasets == ("aeeem", "relink", "softlab")
    means = {name: [m.auc for m in result.means if m.method == name and m.dataset] for name in METHODS}
    assert means["manualdown"] == pytest.approx([0.725, 0.757, 0.769], abs=0.0005)
    assert means["coral"] == pytest.approx([0.763, 0.742, 0.809], abs=0.0005)
    assert means["dsl"] == pytest.approx([0.757, 0.741, 0.808], abs=0.003)


@needs_data
def test_the_papers_f1_for_ccpdp_is_within_the_spread_of_the_seeds():
    source, target = (read_whole_table(DATA / "aeeem" / f"{name}.arff") for name in ("EQ", "JDT"))
    fitted = (
        build("ccpdp", Protocol(), seed).fit(source.values, source.defective, target.values)
        for seed in range(8)
    )
    f1 = [measure(each.scores_, target.defective).f1 for each in fitted]
    assert min(f1) == pytest.approx(0.43, abs=0.03)
    assert np.mean(f1) == pytest.approx(0.477, abs=0.03)
