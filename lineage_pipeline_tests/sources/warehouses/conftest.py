import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from lineage_pipeline_tests.sources.services.test_contract import _secret  # noqa: F401


@pytest.fixture(scope="package")
def key():
    return rsa.generate_private_key(65537, 2048)
