"""On Windows, workers that share the server's input never start."""

PADDING = "# words that take up room and cost little\n" * 4000  # each file is a batch of its own


def test_a_scan_with_workers_ends_while_the_server_waits_for_input(repo, function, start):
    repo.commit("Start", {f"big{n}.py": function(f"big{n}", 5 + n) + PADDING for n in range(3)})
    editor = start(repo.path)
    editor.open("big0.py")
    editor.lenses("big0.py")
    assert "of 3 files" in editor.hover("big0.py", 0).contents.value
