"""action.yml, the workflows and the examples in the docs, against their schemas and each other."""

import json
import re
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
load = YAML(typ="safe", pure=True).load  # YAML 1.2, where `on` is a word and not a boolean
ACTION = load(ROOT / "action.yml")
GUIDE = (ROOT / "docs/ci.md").read_text()
EXAMPLES = re.findall(r"```yaml\n(.*?)```", GUIDE + (ROOT / "README.md").read_text(), re.DOTALL)
WORKFLOWS = [file.read_text() for file in sorted(ROOT.glob(".github/workflows/*"))]
WORKFLOWS += [text for text in EXAMPLES if "runs-on:" in text]


def validate(document, name):
    schema = files("check_jsonschema") / f"builtin_schemas/vendor/{name}.json"
    jsonschema.validate(document, json.loads(schema.read_bytes()))


def test_the_action_fits_its_schema():
    validate(ACTION, "github-actions")


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_other_actions_are_pinned_to_commits():
    texts = [file.read_text() for file in (ROOT / "action.yml", *ROOT.glob(".github/workflows/*"))]
    used = re.findall(r"uses: (?!\./)(.*)", "".join(texts))
    assert used
    assert [each for each in used if not re.fullmatch(r"\S+@[0-9a-f]{40} # v\d+\.\d+\.\d+", each)] == []


def test_the_jobs_python_is_left_alone_and_the_cache_is_the_one_in_use():
    steps = {step["id"]: step for step in ACTION["runs"]["steps"]}
    assert steps["python"]["with"]["update-environment"] is False
    assert steps["restore"]["with"]["path"] == steps["save"]["with"]["path"]
    folder = steps["save"]["with"]["path"].replace("${{ runner.temp }}", "$RUNNER_TEMP")
    assert f'--cache-dir "{folder}"' in steps["check"]["run"]


@pytest.mark.parametrize("text", WORKFLOWS, ids=range(len(WORKFLOWS)))
def test_a_workflow_fits_its_schema_and_the_action(text):
    workflow = load(text)
    validate(workflow, "github-workflows")
    for step in (step for job in workflow["jobs"].values() for step in job["steps"]):
        if step.get("uses", "").startswith(("./", "OWNER/defectguard")):
            assert set(step.get("with", {})) <= set(ACTION["inputs"])
    assert set(re.findall(r"steps\.defectguard\.outputs\.([\w-]+)", text)) <= set(ACTION["outputs"])


def test_the_tests_chosen_for_windows_and_macos_exist():
    chosen = load(ROOT / ".github/workflows/ci.yml")["jobs"]["systems"]["steps"][-1]["run"].split()[3:]
    assert chosen
    for file, _, name in (each.partition("::") for each in chosen):
        assert f"def {name or 'test_'}" in (ROOT / file).read_text()


def test_the_gitlab_example_fits_its_schema():
    (example,) = (text for text in EXAMPLES if "codequality:" in text)
    validate(load(example), "gitlab-ci")


def test_the_guide_lists_every_input_and_output():
    assert [name for name in [*ACTION["inputs"], *ACTION["outputs"]] if f"\n| `{name}` |" not in GUIDE] == []
