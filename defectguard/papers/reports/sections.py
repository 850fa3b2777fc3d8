"""What the benchmark's report says, whether it ends up as text or as Markdown."""

from defectguard.papers.results import MEASURES, BenchmarkResult, Comparison, Measures
from defectguard.report.document import Column, Document, Heading, Paragraph, Table
from defectguard.risk.wording import counted

_MEASURE_COLUMNS = [Column(name, ">") for name in MEASURES.values()]


def scope_name(dataset: str | None) -> str:
    return "all data sets" if dataset is None else dataset


def pair_name(source: str, target: str, arrow: str = "->") -> str:
    return f"{source} {arrow} {target}"


def protocol_sentences(result: BenchmarkResult) -> str:
    protocol = result.protocol
    pairs = len(result.results) // len(protocol.methods)
    exception = " (ccpdp runs as published)" if "ccpdp" in protocol.methods else ""
    metrics = {None: f"log(1 + x){exception}", True: "log(1 + x)", False: "raw"}[protocol.log]
    classifier = protocol.classifier or f"discriminant{exception and ' (ccpdp keeps its forest)'}"
    sources = "one at a time" if protocol.sources == "each" else "all other projects, with one vote each"
    return (
        f"{counted(len(protocol.methods), 'method')} on {counted(pairs, 'pair')} of "
        f"{counted(len(result.projects), 'project')}. Sources: {sources}. Metrics: {metrics}. "
        f"Classifier: {classifier}. "
        + (f"Kernel of ctkcca: {protocol.kernel}. " if "ctkcca" in protocol.methods else "")
        + f"{counted(protocol.repeats, 'repeat')} from seed {protocol.seed}."
    )


def summary(result: BenchmarkResult) -> Document:
    yield from _section(
        "Projects",
        [Column("Data set"), Column("Project"), *(Column(n, ">") for n in ("Rows", "Defective", "Metrics"))],
        [[p.dataset, p.name, f"{p.rows:,}", f"{p.defective:,}", str(p.columns)] for p in result.projects],
    )
    for scope in dict.fromkeys(mean.dataset for mean in result.means):
        if comparisons := [each for each in result.comparisons if each.dataset == scope]:
            yield from _records(comparisons, result.protocol.methods[0])
            yield from _ranks(comparisons)
        yield from _means(result, scope)


def details(result: BenchmarkResult) -> Document:
    for dataset in result.protocol.datasets:
        yield from _section(
            f"Pairs of {dataset}",
            [Column("Pair"), Column("Method"), *_MEASURE_COLUMNS],
            [
                [pair_name(row.source, row.target), row.method, *_figures(row)]
                for row in result.results
                if row.dataset == dataset
            ],
        )
        if sweeps := [sweep for sweep in result.sweeps if sweep.dataset == dataset]:
            yield from _section(
                f"DSL's settings on {dataset}",
                [Column("Setting"), Column("Value"), *_MEASURE_COLUMNS],
                [[sweep.setting, str(sweep.value), *_figures(sweep)] for sweep in sweeps],
            )


def _section(title: str, columns: list[Column], rows: list[list[str]]) -> Document:
    return [Heading(title), Table(columns, rows, indented=True)]


def _figures(row: Measures) -> list[str]:
    return [f"{row.of(name):.3f}" for name in MEASURES]


def _means(result: BenchmarkResult, scope: str | None) -> Document:
    means = sorted((mean for mean in result.means if mean.dataset == scope), key=lambda mean: -mean.auc)
    return _section(
        f"Means on {scope_name(scope)}, best AUC first",
        [Column("Method"), *_MEASURE_COLUMNS, Column("CPU seconds", ">")],
        [[mean.method, *_figures(mean), f"{mean.seconds:.2f}"] for mean in means],
    )


def _records(comparisons: list[Comparison], first: str) -> Document:
    return _section(
        f"Wins/ties/losses of {first} on {scope_name(comparisons[0].dataset)}",
        [Column("Against"), *_MEASURE_COLUMNS],
        [
            [rival, *(f"{r.wins}/{r.ties}/{r.losses}" for r in (each.records[rival] for each in comparisons))]
            for rival in comparisons[0].records
        ],
    )


def _ranks(comparisons: list[Comparison]) -> Document:
    lead = comparisons[0]
    first = next(iter(lead.ranks))

    def rank(method: str, comparison: Comparison) -> str:
        differs = {(first, method), (method, first)} & set(comparison.differences)
        return f"{'*' if differs else ''}{comparison.ranks[method]:.2f}"

    rows = [[method, *(rank(method, each) for each in comparisons)] for method in lead.ranks]
    rows.append(["Friedman chi-square", *(f"{each.friedman:.1f}" for each in comparisons)])
    rows.append(["Friedman p", *(f"{each.p_value:.2g}" for each in comparisons)])
    yield from _section(
        f"Mean ranks on {scope_name(lead.dataset)}", [Column("Method"), *_MEASURE_COLUMNS], rows
    )
    yield Paragraph(
        f"Nemenyi's critical difference for {lead.pairs} pairs is {lead.critical_difference:.2f}. "
        f"A star marks a method that differs from {first} by both tests, at the 5% level.",
        indented=True,
    )
