"""Which of a test's cases `make test` runs. The others wait for `make validate`."""

import pytest


def quick(cases, *names):
    assert set(names) <= set(cases)
    return [name if name in names else pytest.param(name, marks=pytest.mark.long) for name in cases]
