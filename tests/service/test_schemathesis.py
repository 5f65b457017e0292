import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error

from kg.store import writer
from tests.support.applications import environment_of, variant_of
from tests.support.serving import serving
from tests.support.statutes import lease


@pytest.fixture(scope="module")
def api(scratch_server, tmp_path_factory):
    home = tmp_path_factory.mktemp("fuzzed")
    writer.remove(scratch_server.library, scratch_server.library.editions())
    scratch_server.loader.load(lease())
    environment = environment_of(variant_of(scratch_server, home=home))
    with serving(environment, log=home / "server.log") as url:
        yield schemathesis.openapi.from_url(f"{url}/openapi.json")


def test_no_request_is_a_server_error(api):
    operations = [found.ok() for found in api.get_all_operations()]
    assert len(operations) > 40
    statuses = []
    for operation in operations:

        @settings(
            max_examples=10,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy())
        def answers(case):
            reply = case.call_and_validate(checks=[not_a_server_error], timeout=120)
            statuses.append(reply.status_code)

        answers()
    # A server that refused everything at the door would make no error either.
    assert statuses.count(200) > 10
