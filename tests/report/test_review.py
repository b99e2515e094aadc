"""Tests of `shaderproof review`: its state, the HTTP server, and the command end to end."""

import http.client
import json
import random
import subprocess
import sys
from pathlib import Path
from queue import SimpleQueue

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from projects import read_files
from report.browser_helpers import expect, expect_review_state, get_button
from report.samples import create_grouped_run, create_mixed_run, create_run
from shaderproof import ShaderproofError, comparison
from shaderproof.cli import main
from shaderproof.config.settings import find_project
from shaderproof.report.review import Review
from shaderproof.report.server import ReviewServer
from shaderproof.util.atomic_files import write_file_atomically

CHANGED = next(case for case in create_mixed_run().cases if case.id == "lit/changed")
NEW_IMAGE = CHANGED.backends["cpu"].image
ACCEPT = {"ids": [CHANGED.id], "decision": "accepted"}


@pytest.fixture
def server(start_server):
    return start_server(create_mixed_run())


def send_request(server, path, body=None, **headers):
    """Sends the request that the page would send. `headers` override the defaults, and None omits a header."""
    host = "{}:{}".format(*server.server_address)
    headers = {"Host": host, "Origin": f"http://{host}", "Authorization": f"Bearer {server.token}"} | headers
    connection = http.client.HTTPConnection(host, timeout=20)
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request(
        "GET" if body is None else "POST", path, data, {k: v for k, v in headers.items() if v is not None}
    )
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_server_listens_on_loopback_with_unique_token(server, start_server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert len(server.token) >= 32
    assert server.token != start_server(create_mixed_run()).token
    status, page = send_request(server, f"/?token={server.token}", Authorization=None, Origin=None)
    assert status == 200
    assert server.token not in page


def test_bind_error_contains_the_port_number(root, server):
    port = server.server_address[1]
    with pytest.raises(ShaderproofError, match=f"cannot listen on port {port}"):
        ReviewServer(create_run(), Review(find_project(root), create_run()), port)


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": None},
        {"Authorization": "Bearer "},
        {"Authorization": "Bearer é"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "example.test", "Origin": "http://example.test"},
        {"Host": "localhost.example.test:80", "Origin": "http://localhost.example.test:80"},
    ],
    ids=str,
)
def test_request_with_invalid_token_origin_or_host_is_rejected(server, root, headers):
    before = read_files(root)
    for path, body in [("/", None), ("/state", None), ("/decide", ACCEPT), ("/undo", {"revision": 1}), ("/finish", {})]:
        assert send_request(server, path, body, **headers)[0] == 403
    assert read_files(root) == before


def test_post_requires_origin_and_authorization_headers(server):
    assert send_request(server, "/decide", ACCEPT, Origin=None)[0] == 403
    assert send_request(server, f"/decide?token={server.token}", ACCEPT, Authorization=None)[0] == 403
    assert json.loads(send_request(server, "/state")[1])["decisions"] == []


def test_server_serves_no_file_and_writes_only_goldens_under_review(server, root):
    before = read_files(root)
    for path in ("/golden/lit/changed.png", "/../shaderproof.toml"):
        assert send_request(server, path)[0] == 404
    for case_id in ("a/passes", "lit/driver", "probed", "error", "../outside", str(root / "x"), ""):
        body = ACCEPT | {"ids": [CHANGED.id, case_id]}
        assert send_request(server, "/decide", body) == (409, f"{case_id} is not under review")
    for body in (ACCEPT | {"path": "x.png"}, ACCEPT | {"decision": "deleted"}, b"{", b'{"ids": ["\xff"]}', b""):
        assert send_request(server, "/decide", body)[0] == 400
    for length in ("-1", "many", "9" * 5000, "100000"):
        assert send_request(server, "/decide", b"", **{"Content-Length": length})[0] == 400
    assert read_files(root) == before

    assert send_request(server, "/decide", ACCEPT)[0] == 200
    assert send_request(server, "/decide", ACCEPT)[0] == 200
    assert read_files(root) == before | {CHANGED.golden_path: NEW_IMAGE}


def test_request_size_limit_admits_all_case_ids(start_server):
    ids = [f"{index}/{'é' * 2000}" for index in range(20)]
    server = start_server(create_run(*(replace(CHANGED, id=case_id) for case_id in ids)))
    status, state = send_request(server, "/decide", {"ids": ids, "decision": "rejected"})
    assert (status, json.loads(state)["lastAction"]["caseCount"]) == (200, 20)


def undo_last_action(review):
    review.undo_action(review.get_state().last_action.revision)


@pytest.mark.parametrize("contents", [None, NEW_IMAGE[:90]], ids=["missing", "corrupt"])
def test_goldens_match_decisions_after_random_actions_and_undos(root, create_review, contents):
    if contents:
        write_file_atomically(root / "golden/new.png", contents)
    review, generator = create_review(create_grouped_run()), random.Random(1)
    original_files, history = read_files(root), [{}]
    for _ in range(40):
        if len(history) > 1 and generator.random() < 0.4:
            undo_last_action(review)
            history.pop()
        else:
            ids, decision = generator.choices(list(review.cases), k=4), generator.choice(["accepted", "rejected"])
            review.decide_cases(ids, decision)
            if (decisions := history[-1] | dict.fromkeys(ids, decision)) != history[-1]:
                history.append(decisions)
        accepted = [case for case in review.cases.values() if history[-1].get(case.id) == "accepted"]
        state = review.get_state()
        assert (dict(state.decisions), state.failed_count) == (history[-1], 8 - len(accepted))
        assert read_files(root) == original_files | {case.golden_path: case.backends["cpu"].image for case in accepted}


def test_stale_undo_and_actions_after_close_are_rejected(create_review):
    review = create_review(create_grouped_run())
    review.decide_cases(["lit/0"], "accepted")
    first_action = review.get_state().last_action
    review.decide_cases(["lit/1"], "rejected")
    with pytest.raises(ShaderproofError, match="another tab"):
        review.undo_action(first_action.revision)
    review.close()
    with pytest.raises(ShaderproofError, match="has ended"):
        review.decide_cases(["new"], "accepted")
    with pytest.raises(ShaderproofError, match="has ended"):
        undo_last_action(review)
    assert review.get_state().decisions == [("lit/0", "accepted"), ("lit/1", "rejected")]


@pytest.mark.parametrize(("first", "second"), [("rejected", "accepted"), ("accepted", "rejected")])
def test_externally_modified_golden_fails_the_whole_action(root, create_review, first, second):
    review = create_review(create_grouped_run())
    review.decide_cases(list(review.cases), first)
    (root / "golden/rock/1.png").write_bytes(b"from another branch")
    before = read_files(root), review.get_state()
    with pytest.raises(ShaderproofError, match=r"golden/rock/1\.png has changed since this review began"):
        review.decide_cases(list(review.cases), second)
    assert (read_files(root), review.get_state()) == before


@pytest.mark.parametrize(
    ("first", "second", "operation"),
    [("rejected", "accepted", "replace"), ("accepted", "rejected", "replace"), ("accepted", "rejected", "unlink")],
)
def test_write_error_restores_the_goldens_that_were_written(root, create_review, monkeypatch, first, second, operation):
    review = create_review(create_grouped_run())
    review.decide_cases(list(review.cases), first)
    before = read_files(root), review.get_state()
    run_operation, failing_path = getattr(Path, operation), {"replace": "rock/1.png", "unlink": "new.png"}[operation]

    def fail_for_one_path(*paths, **options):
        if paths[-1] == root / "golden" / failing_path:
            raise OSError(5, "Input/output error")
        return run_operation(*paths, **options)

    monkeypatch.setattr(Path, operation, fail_for_one_path)
    with pytest.raises(ShaderproofError, match="Input/output error"):
        review.decide_cases(list(review.cases), second)
    assert (read_files(root), review.get_state()) == before


FLAT = """Shader "Flat" { SubShader { Pass { CGPROGRAM
#pragma vertex vert
#pragma fragment frag
float4 vert(float4 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
fixed4 frag() : SV_Target { return fixed4(1, 0, 0, 1); }
ENDCG } } }"""


@pytest.fixture
def project_without_golden(tmp_path, monkeypatch):
    write_file_atomically(tmp_path / "cases/flat.shader", FLAT.encode())
    write_file_atomically(tmp_path / "cases/flat.case.toml", b'shader = "flat.shader"\nsize = [32, 32]\n')
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("project_without_golden")
def test_review_command_opens_browser_and_exits_with_failure_on_sigint(tmp_path, monkeypatch):
    opened = SimpleQueue()

    def interrupt_server(server, poll_interval):
        assert opened.get(timeout=20) == server.url
        raise KeyboardInterrupt

    monkeypatch.setattr("click.launch", opened.put)
    monkeypatch.setattr(ReviewServer, "serve_forever", interrupt_server)
    result = CliRunner().invoke(main, ["review", "--backend", "cpu"])
    assert (result.exit_code, result.output.splitlines()[-1]) == (1, "0 accepted, 0 rejected; 1 case still failing")
    assert not (tmp_path / "golden").exists()


@pytest.mark.usefixtures("project_without_golden")
def test_case_passes_after_its_missing_golden_is_accepted(page, tmp_path):
    arguments = ["review", "--no-open", "--backend", "cpu"]
    with subprocess.Popen(
        [sys.executable, "-m", "shaderproof", *arguments], stdout=subprocess.PIPE, text=True
    ) as command:
        try:
            page.goto(next(line.strip() for line in command.stdout if "http://" in line))
            get_button(page, "Accept").click()
            expect_review_state(page, "flat", 1, 0, 0)
            get_button(page, "Finish").click()
            expect(page.locator(".review")).to_contain_text("The review is over")
            assert command.wait(20) == 0
            assert command.stdout.read().endswith(
                "wrote golden/flat.png\n1 accepted, 0 rejected; 0 cases still failing\n"
            )
        finally:
            command.kill()
    assert sorted(read_files(tmp_path)) == ["cases/flat.case.toml", "cases/flat.shader", "golden/flat.png"]
    assert comparison.read_image(tmp_path / "golden/flat.png")[16, 16].tolist() == [255, 0, 0]

    second_result = CliRunner().invoke(main, arguments)
    assert (second_result.exit_code, second_result.output.splitlines()[-1]) == (0, "There is no new image to review.")
