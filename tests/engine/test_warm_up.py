import subprocess
import sys

from shapley_core.paths import APP

SCRIPT = """
import shapley_core as sc
from shapley_core.engine import em
from shapley_core.engine import logit
from shapley_core.engine import moments
from shapley_core.engine import regression
from shapley_core.engine import sampling
from shapley_core.engine import subsets
from shapley_core.engine import tree
from shapley_core.engine import warm_up
from tests import jobs

def forms():
    modules = (em, logit, moments, regression, sampling, subsets, tree)
    kernels = (one for module in modules for one in vars(module).values())
    return sum(len(one.signatures) for one in kernels if hasattr(one, "signatures"))

warm_up()
before = forms()
survey, spec = jobs.recommendation()
for options in ({}, {"missing": "listwise", "recodes": {"Q1": {"at_least": 9}}}):
    result = sc.analyze(survey, spec, drivers=spec.drivers[:8], resamples=10, **options)
    result.findings, result.dominance, result.priorities()
print(forms() - before)
"""


def test_after_the_warm_up_no_analysis_has_to_compile():
    run = subprocess.run([sys.executable, "-c", SCRIPT], cwd=APP, capture_output=True, check=True)
    assert run.stdout.strip() == b"0"
