"""Opening a project's history."""

import re

from defectguard.api.inputs.product_code import ProductCode
from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project
from defectguard.cache.versions import space_for
from defectguard.patterns import TimedPattern
from defectguard.repo.history.archive import Archive
from defectguard.repo.history.rules import Rules, ignored_revisions


def open_archive(project: Project, product: ProductCode, progress: Progress | None) -> Archive:
    """The tree of `product` gives the .git-blame-ignore-revs."""
    assert project.repository
    fix, not_fix = project.settings.fix_patterns, project.settings.not_fix_patterns
    ignored = ignored_revisions(product.tree)
    flags = re.IGNORECASE | re.MULTILINE
    rules = Rules(
        key=space_for("metrics/screening.py", product.key, repr((fix, not_fix)), *sorted(ignored)),
        fix_patterns=[TimedPattern("fix-patterns", pattern, flags) for pattern in fix],
        not_fix_patterns=[TimedPattern("not-fix-patterns", pattern, flags) for pattern in not_fix],
        ignored=ignored,
        kinds=product.kinds,
        hand_written=product.hand_written,
    )
    return Archive(
        project.repository, product.objects, rules, project.store, stage(progress, "Reading history")
    )
