"""Which paths are, by their language's conventions, not the product's own code."""

import re
from functools import lru_cache
from typing import NamedTuple


def _by_name(**kinds: str) -> dict[str, str]:
    return {name: kind for kind, names in kinds.items() for name in names.split()}


def _any_of(**kinds: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()), re.VERBOSE)


_FOLDERS = _by_name(
    test="""test tests __tests__ __tests_dts__ __test__ __mocks__ __fixtures__ __snapshots__ testdata
        test_data test-data testsuite testsuites unittest unittests e2e cypress fuzz fuzzing
        testhelpers mocks""",
    example="example examples _example _examples samples demos",
    vendored="""vendor _vendor vendored _vendored third_party third-party thirdparty 3rdparty
        3rd_party 3rd-party node_modules bower_components jspm_packages site-packages dist-packages .venv
        .tox .nox .eggs .yarn""",
    generated="""generated __generated__ _generated generated-sources __pycache__ .ipynb_checkpoints .next
        .nuxt .svelte-kit cmakefiles htmlcov""",
    benchmark="benches benchmarks asv_bench microbench jmh",
)
# Deeper down, these words often name a part of the product: `openapi/spec`, `commands/build`.
_TOP_FOLDERS = _by_name(
    test="t spec specs testing fixtures",
    example="sample demo playground tutorial tutorials",
    vendored="deps extern external externals venv",
    generated="dist",
    documentation="doc docs documentation",
    benchmark="bench benchmark",
)
_FOLDER_PATTERNS = _any_of(
    test=r""".+[._-]tests$ | tests[_-] | .+\.(?:Unit|Integration)?Tests?$ | .*[a-z]Tests$ | testsuite-
        | (?:unit|integration|e2e)[_-]test$""",
    example=r".+[_-]examples$ | .+\.(?:Examples|Samples)$",
    benchmark=r".+[_-]bench(?:marks)?$ | .+\.Benchmarks?$",
    minified=r"minified(?:$|[_-])",
)
# Gradle's source sets, which stand directly under `src`.
_TEST_SOURCE_SET = re.compile(r"it|testFixtures|[a-z]\w*Test")
# Shops have vendors and clusters have pods, so these names count only where package managers put them.
_WEB_ASSETS = frozenset({"assets", "static", "public", "js", "javascripts", "wwwroot"})
_APPLE_PROJECTS = frozenset({"ios", "macos", "iosapp"})
_WORKSPACES = frozenset({"packages", "apps", "crates", "gems"})
_JVM_ROOTS = ("src/main/java", "src/main/kotlin", "src/main/scala", "src/main/groovy")

_FILE_PATTERNS = _any_of(
    minified=r".+[.-](?:min|bundle)\.[cm]?js$",
    test=r"""test_.+\.(?:py|rb|c|cc|cpp|lua|m)$ | (?:conftest\.py|tests\.(?:py|rs))$
        | .+_(?:test|unittest)\.\w+$ | .+_tests\.(?:py|rs|c|cc|cpp|erl)$ | .+_spec\.(?:rb|lua)$
        | .+_SUITE\.erl$ | .+\.(?:test|spec|test-d|cy|e2e|e2e-spec)\.[cm]?[jt]sx?$ | .+\.t\.sol$
        | .+Tests\.(?:java|kt|cs|swift|m)$ | .*[a-z0-9]Test\.(?:java|kt|scala|php)$""",
    generated=r""".+_pb2(?:_grpc)?\.py$ | .+\.pb(?:\.gw)?\.\w+$ | .+_pb\.(?:js|ts|rb)$
        | .+\.(?:generated|autogen)\.\w+$ | .+_(?:generated|autogen)\.(?:go|h|rs|ts)$
        | .+[._]gen\.(?:go|ts)$ | zz_generated
        | .+\.(?:[Dd]esigner|g|g\.i)\.cs$ | (?:moc|qrc)_.+\.cpp$ | (?:.+\.tab|lex\.yy)\.[ch]$""",
    example=r".+\.stories\.[jt]sx?$",
    benchmark=r".+\.bench\.[cm]?[jt]sx?$ | .+_bench(?:mark)?\.(?:c|cc|cpp)$",
)
# Libraries such as django.test ship tools for their users' tests, which are product code.
_SHIPPED_TEST_TOOLS = re.compile(r"(?!src/)[a-z_]\w*/test/[^/]+\.py")


class _Folder(NamedTuple):
    kind: str | None
    is_namespace: bool = False  # a JVM package, whose name may be any word: com/example/demo


def left_out_as(path: str) -> str | None:
    """The kind of a POSIX path, relative to the repository's root, or None for product code."""
    folder_path, _, name = path.rpartition("/")
    folder = _classify_folder(folder_path)
    if folder.is_namespace:
        return folder.kind
    if folder.kind and not (folder.kind == "test" and _is_shipped_test_tool(path)):
        return folder.kind
    match = _FILE_PATTERNS.match(name)
    return match.lastgroup if match else None


def _is_shipped_test_tool(path: str) -> bool:
    return bool(_SHIPPED_TEST_TOOLS.fullmatch(path)) and not _classify_folder(path.partition("/")[0]).kind


@lru_cache(maxsize=16384)
def _classify_folder(path: str) -> _Folder:
    """The outermost folder that says anything decides."""
    names = path.split("/")
    for depth, name in enumerate(names):
        if kind := _kind_of_name(name, names[max(depth - 2, 0) : depth]):
            return _Folder(kind)
        if depth >= 2 and "/".join(names[depth - 2 : depth + 1]) in _JVM_ROOTS:
            return _Folder("generated" if "generated" in names else None, is_namespace=True)
    return _Folder(None)


def _kind_of_name(name: str, parents: list[str]) -> str | None:
    lowered = name.lower()
    at_top = not parents or (len(parents) == 2 and parents[0] in _WORKSPACES)
    if kind := _FOLDERS.get(lowered) or (at_top and _TOP_FOLDERS.get(lowered)):
        return kind
    if _holds_packages(name, parents):
        return "vendored"
    if parents[-1:] == ["src"] and _TEST_SOURCE_SET.fullmatch(name):
        return "test"
    match = _FOLDER_PATTERNS.match(name)
    return match.lastgroup if match else None


def _holds_packages(name: str, parents: list[str]) -> bool:
    parent = parents[-1].lower() if parents else None
    if name in ("Pods", "Carthage"):
        return parent in _APPLE_PROJECTS or (len(parents) <= 1 and parent != "src")
    return name.lower() == "vendors" and parent in _WEB_ASSETS
