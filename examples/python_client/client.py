"""An agent on Anthropic's Messages API, with the standard library alone.

The .ci files beside it run it: rehearse run examples/python_client
It exits 0 with an answer, 1 if the model fails and 2 on misuse.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import urllib.error
import urllib.request

MAX_TURNS = 5
TOOLS = [
    {
        "name": "weather",
        "input_schema": {
            "type": "object",
            "properties": {"city": {"type": "string"}},
            "required": ["city"],
        },
    }
]


def stream_turn(body: dict, headers: dict, echo: bool) -> list:
    """Sends one request, and assembles the blocks of its reply."""
    base = os.environ["ANTHROPIC_BASE_URL"]
    data = json.dumps(body).encode()
    request = urllib.request.Request(f"{base}/v1/messages", data, headers)
    blocks, arguments = [], ""
    with urllib.request.urlopen(request) as response:
        for line in response:
            if not line.startswith(b"data:"):
                continue
            event = json.loads(line[len(b"data:") :])
            delta = event.get("delta", {})
            if event["type"] == "content_block_start":
                blocks.append(event["content_block"])
            elif delta.get("type") == "text_delta":
                blocks[-1]["text"] += delta["text"]
                if echo:
                    print(delta["text"], end="", flush=True)
            elif delta.get("type") == "input_json_delta":
                arguments += delta["partial_json"]
            elif event["type"] == "content_block_stop" and arguments:
                blocks[-1]["input"], arguments = json.loads(arguments), ""
            elif event["type"] == "message_stop":
                return blocks
    raise ConnectionError("the stream ended early")


def run_tool(call: dict) -> dict:
    done = subprocess.run(
        ["weather", call["input"]["city"]], capture_output=True, text=True
    )
    return {
        "type": "tool_result",
        "tool_use_id": call["id"],
        "content": (done.stderr if done.returncode else done.stdout).strip(),
        "is_error": done.returncode != 0,
    }


def ask(question: str, model: str, api_key: str, echo: bool) -> dict:
    key = hashlib.sha256(json.dumps([model, question]).encode()).hexdigest()[:16]
    messages = [{"role": "user", "content": question}]
    for turn in range(1, MAX_TURNS + 1):
        body = {
            "model": model,
            "max_tokens": 200,
            "stream": True,
            "tools": TOOLS,
            "messages": messages,
        }
        headers = {
            "content-type": "application/json",
            "anthropic-version": "2023-06-01",
            "x-api-key": api_key,
            "idempotency-key": f"{key}-{turn}",
        }
        blocks = stream_turn(body, headers, echo)
        calls = [block for block in blocks if block["type"] == "tool_use"]
        if not calls:
            answer = "".join(block.get("text", "") for block in blocks)
            return {"answer": answer, "turns": turn, "idempotencyKey": key}
        messages.append({"role": "assistant", "content": blocks})
        messages.append({"role": "user", "content": [run_tool(c) for c in calls]})
    raise ConnectionError(f"no answer after {MAX_TURNS} turns")


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("question")
    parser.add_argument("--model", default="claude-sonnet-4-6")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"):
        if not os.environ.get(name):
            parser.error(f"set {name}")
    api_key = os.environ["ANTHROPIC_API_KEY"]
    try:
        result = ask(args.question, args.model, api_key, echo=not args.json)
    except OSError as error:
        refused = isinstance(error, urllib.error.HTTPError)
        detail = error.read().decode() if refused else ""
        message = f"Cannot answer: {error} {detail}"
        print(message.replace(api_key, "[redacted]"), file=sys.stderr)
        return 1
    print(json.dumps(result) if args.json else "")
    return 0


if __name__ == "__main__":
    sys.exit(main())
