"""schemathesis sends valid and invalid requests to every operation of a stack of its own."""

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.api.world import build_world
from tests.support.stack import Stack
from vicinage import Client

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.mark.filterwarnings("ignore")
def test_no_request_breaks_the_server_or_the_schema(request):
    examples = request.config.getoption("--api-examples")
    with Stack() as stack, httpx.Client(base_url=stack.url) as http:
        values = build_world(Client(stack.url, stack.key, progress=False), http)
        schema = schemathesis.openapi.from_url(f"{stack.url}/openapi.json")
        operations = [found.ok() for found in schema.get_all_operations()]
        # What deletes goes last, and the key's own revocation last of all.
        operations.sort(key=lambda one: (one.method == "delete", "key_id" in one.path))
        failures, answered = {}, set()
        for operation in operations:
            known = values(operation.path)
            key = known["token"] if "/draw/" in operation.path else stack.key

            def send(case, real, known=known, key=key):
                if real and case.path_parameters:
                    case.path_parameters = {name: known[name] for name in case.path_parameters}
                reply = case.call(headers={"Authorization": f"Bearer {key}"})
                case.validate_response(reply, checks=CHECKS)
                if reply.status_code < 300:
                    answered.add(case.operation.label)

            for mode in GenerationMode:
                try:
                    fuzz(operation.as_strategy(generation_mode=mode), send, examples)
                except Unsatisfiable:
                    assert mode is GenerationMode.NEGATIVE, operation.label
                except (AssertionError, BaseExceptionGroup) as failure:
                    failures[operation.label] = str(failure)
        log = stack.logs["api"].read_text()
    assert not failures, "\n\n".join([*map(": ".join, failures.items()), log[-5000:]])
    assert len(answered) > len(operations) / 3


def fuzz(cases, send, examples):
    @settings(
        max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(cases, st.sampled_from([True, True, False]))
    def run(case, real):
        send(case, real)

    run()
