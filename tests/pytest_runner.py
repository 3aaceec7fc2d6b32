"""Running a user's tests with the installed plugin, inside this process."""

import os
from unittest import mock

import pytest


class Reports(dict):
    """Each test's deciding report by name: the first that did not pass, else the call's."""

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.rpartition("::")[2]
        if (name not in self or self[name].passed) and (report.when == "call" or not report.passed):
            self[name] = report

    def pytest_collectreport(self, report):
        if report.failed:
            self[report.nodeid] = report

    __hash__ = object.__hash__

    @property
    def failures(self):
        return {name: report.longreprtext for name, report in self.items() if report.failed}


def run_pytest(path, *arguments):
    reports = Reports()
    apart = ["--import-mode=importlib", "--capture=no", "-p", "no:cacheprovider", "-p", "no:xdist"]
    with mock.patch.dict(os.environ):
        pytest.main([str(path), *apart, *map(str, arguments)], plugins=[reports])
    return reports
