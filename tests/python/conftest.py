import os
from pathlib import Path

import pytest

import brushfire


@pytest.fixture
def gpu() -> None:
    """Skips a test on a machine without a card. Such a test has Gpu in its name."""
    if not brushfire.gpu_available():
        (pytest.fail if os.environ.get("BRUSHFIRE_REQUIRE_GPU") == "1" else pytest.skip)("there is no GPU")


@pytest.fixture(params=["cpu", "gpu"], ids=["Cpu", "Gpu"])
def backend(request: pytest.FixtureRequest) -> str:
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return str(request.param)


@pytest.fixture
def shared() -> Path:
    folder = Path(os.environ.get("BRUSHFIRE_SHARED", Path(__file__).parent / "../../../shared"))
    if not (folder / "graphs").is_dir():
        pytest.skip("BRUSHFIRE_SHARED names no folder of other people's graphs")
    return folder
