from tests.soak.run import soak


def test_every_report_agrees_with_the_editors_journals(tmp_path):
    findings = soak(tmp_path, seed=1, calls=600)
    assert findings.violations == []
    assert findings.outcomes["done"]
    assert findings.outcomes["unknown"]
    assert findings.reads_by_id["done"]
