from defectguard.metrics.measure import measure
from defectguard.metrics.owners import line_owners
from defectguard.risk.changes.source_text import SourceText
from defectguard.risk.regions.layout import lay_out

SOURCE = b"""start();
function outer(list) {
  list.forEach((item) => {
    use(item);
  });
  return list.map((item) => item.id);
}
"""


def test_a_callback_owns_its_inner_lines_in_a_scan_as_in_a_check():
    outline = measure("a.js", SOURCE).outline
    owners = [-1, 0, 0, 1, 0, 0, 0]
    assert line_owners(outline) == SourceText("a.js", SOURCE, outline).owners == owners
    second_file = [-2 if owner < 0 else owner + len(outline.functions) for owner in owners]
    assert lay_out([0, 1], [outline, outline]).scope_of_line.tolist() == owners + second_file
