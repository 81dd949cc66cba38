from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from cnercoref_core.formats import read_corpus

KEY = "test-key-0123456789"


@pytest.fixture
def generate(cli, server, tmp_path):
    prompt = tmp_path / "prompt.txt"
    prompt.write_text("Write about owls.")

    def run(*arguments, url=server.url):
        return cli("augment", "generate", prompt, "--endpoint", url, "--model", "tiny", *arguments)

    return run


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_prompt_is_sent_and_the_writer_recorded(generate, server, monkeypatch, ending):
    monkeypatch.setenv("CNERCOREF_API_KEY", f"{KEY}\n")
    server.reply("An owl called.")
    result = generate(url=server.url + ending)
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.body == {"model": "tiny", "messages": [{"role": "user", "content": "Write about owls."}]}
    assert result.stdout == "# doc: generated\n# written: model-written by tiny\nAn owl called.\n"


def test_an_annotated_reply_is_saved_as_model_labelled(generate, server, tmp_path):
    server.reply("```text\n[An owl]o:ANIMAL shook [itself]o .\n```")
    assert generate("-o", tmp_path / "owl.txt").returncode == 0
    [document] = read_corpus(tmp_path / "owl.txt")
    assert (document.key, document.clusters) == ("owl", (((0, 1), (3, 3)),))
    assert document.metadata["labelled"] == "model-labelled by tiny"
    assert "Authorization" not in server.requests[0].headers


def test_there_is_no_default_address(cli, tmp_path):
    result = cli("augment", "generate", tmp_path / "prompt.txt", "--model", "tiny")
    assert result.returncode == 2 and "--endpoint" in result.stderr


def test_an_existing_file_is_refused_before_anything_is_sent(generate, server, tmp_path):
    assert generate("-o", tmp_path / "prompt.txt").returncode == 2
    assert not server.requests


def test_rate_limits_are_waited_out_as_the_server_asks(generate, server):
    in_a_minute = format_datetime(datetime.now(UTC) + timedelta(seconds=60), usegmt=True)
    for headers in ({"Retry-After": "7"}, {"retry-after-ms": "250", "Retry-After": "1"}, {"Retry-After": in_a_minute}):
        server.answer(429, {"error": {"message": "Slow down"}}, headers)
    server.reply("At last.")
    assert generate().stdout.endswith("At last.\n")
    assert server.waits == [7, 0.25, pytest.approx(45, abs=15)]


def test_passing_faults_are_tried_again_with_growing_waits(generate, server):
    for status in (503, "hang up", 500, 502):
        server.answer(status, "busy", {"Retry-After": "soon"})
    result = generate()
    assert (result.returncode, server.waits) == (2, [1, 2, 4])
    assert "502: busy. Gave up after 4 attempts" in result.stderr


def test_a_silent_server_times_out(generate, server):
    for _ in range(4):
        server.answer("silence", "")
    result = generate("--timeout", "0.2")
    assert result.returncode == 2 and "time-out of 0.2 s" in result.stderr


def test_a_cut_off_reply_is_continued(generate, server):
    server.reply("The owl flew", "length")
    server.reply("home.")
    assert generate().stdout.endswith("The owl flew home.\n")
    assert server.requests[1].body["messages"][1] == {"role": "assistant", "content": "The owl flew"}


def test_a_reply_that_never_ends_is_not_kept(generate, server, tmp_path):
    for _ in range(4):
        server.reply("and on", "length")
    result = generate("-o", tmp_path / "story.txt")
    assert result.returncode == 2 and "still cut off" in result.stderr
    assert not (tmp_path / "story.txt").exists()


def choice(reason, **message):
    return {"choices": [{"message": message, "finish_reason": reason}]}


@pytest.mark.parametrize(
    ("status", "body", "headers", "cause"),
    [
        (401, {"error": {"message": f"Wrong key: {KEY}"}}, {}, "Wrong key: ***. Set CNERCOREF_API_KEY"),
        (404, {"error": "no such model"}, {}, "no such model"),
        (429, {"error": {"message": "No credit", "code": "insufficient_quota"}}, {}, "No credit"),
        (429, "", {"Retry-After": "3600"}, "a wait of 3,600 s"),
        (307, "", {"Location": "/elsewhere"}, "answered 307"),
        (200, "<html>Welcome</html>", {}, "not a chat completion"),
        (200, {"choices": []}, {}, "not a chat completion"),
        (200, choice("content_filter", content="Half"), {}, "content filter"),
        (200, choice("stop", content=None, refusal="I will not"), {}, "refused: I will not"),
        (200, choice("length", content=""), {}, "limit on output tokens"),
    ],
)
def test_lasting_faults_get_one_message_without_the_key(generate, server, monkeypatch, status, body, headers, cause):
    monkeypatch.setenv("CNERCOREF_API_KEY", KEY)
    server.answer(status, body, headers)
    result = generate()
    assert (result.returncode, result.stdout, len(server.requests)) == (2, "", 1)
    assert cause in result.stderr and KEY not in result.stderr


def test_a_faulty_address_is_refused_without_a_request(generate, server):
    assert "http://" in generate(url=server.url.removeprefix("http://")).stderr
    result = generate(url=server.url.replace("//", "//me:secret@"))
    assert result.returncode == 2 and "secret" not in result.stderr
    assert not server.requests
