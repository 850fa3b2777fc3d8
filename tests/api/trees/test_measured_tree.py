from defectguard.api.trees import measured_tree


def test_a_new_grammar_gets_a_new_cache_space(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    space = measured_tree.metrics_space.__wrapped__
    grammar = tmp_path / "tree_sitter_go-0.25.0.dist-info"
    grammar.mkdir()
    before = space()
    (tmp_path / "rich-14.dist-info").mkdir()
    assert space() == before
    grammar.rename(tmp_path / "tree_sitter_go-0.25.1.dist-info")
    assert space() != before
