import json
from pathlib import Path

import pytest

from defectguard.repo.conventions import left_out_as

LABELS = Path(__file__).parents[3] / "shared/data/future-fixes"
EXPECTED = {
    None: """main.c latest.py contest.c attestation.go protest/march.py django/test/client.py
        src/main/java/com/example/demo/App.java core/src/main/kotlin/org/vendor/test/SpeedTest.kt
        numpy/testing/utils.py openapi/spec/loader.go pip/operations/build/wheel.py tokio/src/doc/os.rs
        stats/sample/draw.py Ui/HitTest.cs ABTest.java src/latest/api.ts admin.js Contests/Entry.cs
        src/skip_generated.c shop/vendors/views.py vendors/models.py internal/pods/sync.go pods/sync.go
        src/Pods/Watcher.cs src/Cluster/Pods/Watcher.cs maps/carthage/load.py""",
    "test": """tests/util.py Tests/App.swift test/helper.py src/test/helper.py t/unit/app.py spec/helper.rb
        pkg/test/test_client.py pkg/test/data/input.py lib/tests/util.py tests/test/util.py conftest.py
        a/b_test.go a/b.spec.tsx a/b.test.mjs core/src/test/java/a/Util.java app/src/androidTest/A.kt
        App.Core.Tests/Util.cs src/fs/tests.rs packages/ui/spec/helper.js web/test/helper.js""",
    "example": "examples/a.py example/src/main/java/a/A.java sample/a.ts ui/Button.stories.tsx",
    "vendored": """vendor/a/b_test.go src/pip/_vendor/six.py web/node_modules/a/test/b.js deps/lua/a.c
        Pods/Alamofire/A.swift mobile/app/ios/Pods/A/a.m Carthage/Checkouts/A/A.swift
        web/static/vendors/a.js""",
    "generated": """api/a_pb2.py api/a.pb.go Form.Designer.cs dist/app.js src/main/java/a/generated/A.java
        schema_generated.h api.generated.cs""",
    "minified": "static/jquery.min.js static/app.bundle.js search/minified-js/a.js",
    "documentation": "docs/conf.py packages/ui/docs/build.js",
    "benchmark": "benches/a.rs asv_bench/benchmarks/a.py cache/cache_bench.cc App.Benchmarks/A.cs",
}


@pytest.mark.parametrize(
    ("path", "kind"), [(path, kind) for kind, paths in EXPECTED.items() for path in paths.split()]
)
def test_kind_of_path(path, kind):
    assert left_out_as(path) == kind


def test_product_code_in_the_usual_layouts_is_kept():
    paths = """src/shop/cart.py shop/management/commands/load.py lib/net/socket.c include/shop/cart.h
        cmd/shop/main.go internal/build/plan.go pkg/api/types.go crates/core/src/lib.rs src/bin/serve.rs
        packages/ui/src/Button.tsx lib/rules/no-empty.js app/models/order.rb src/Http/Kernel.php
        core/src/main/java/org/shop/Cart.java Sources/Shop/Cart.swift src/Shop.Core/Cart.cs"""
    assert [path for path in paths.split() if left_out_as(path)] == []


@pytest.mark.skipif(not LABELS.is_dir(), reason="needs the labelled repositories in ../shared")
def test_product_code_of_real_repositories_is_kept():
    paths = [path for file in LABELS.glob("*.json") for path in json.loads(file.read_text())["files"]]
    assert sum(left_out_as(path) is None for path in paths) >= 0.99 * len(paths) > 0
