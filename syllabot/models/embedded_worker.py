"""The child process that holds an embedded chat model: JSON lines in, JSON lines out, no port.

Each request is answered by any number of `{"text"}` lines and one last line without that key.
An empty line asks it to stop writing. It exits when its input closes, so it never outlives Syllabot.
"""

import json
import os
import sys
import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

# Left free, a small model spends its slow tokens on indentation, and can write white space for ever.
_ONE_LINE = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}


def _reply(runner: Any, request: dict[str, Any], inbox: SimpleQueue[str]) -> Iterator[dict[str, object]]:
    from mistralrs import ChatCompletionRequest

    schema = request["schema"]
    call = ChatCompletionRequest(
        model="default",
        messages=[{"role": role, "content": request[role]} for role in ("system", "user")],
        max_tokens=request["max_tokens"],
        temperature=0.0,
        stream=True,  # dropping a stream is the only way to stop the engine
        enable_thinking=False,
        grammar=json.dumps(schema | _ONE_LINE) if schema else None,
        grammar_type="json_schema" if schema else None,
    )
    for chunk in runner.send_chat_completion_request(call):
        choice, usage = chunk.choices[0], chunk.usage
        yield {"text": choice.delta.content or ""}
        if choice.finish_reason:
            yield {
                "finish": choice.finish_reason,
                "usage": usage and (usage.prompt_tokens, usage.completion_tokens),
            }
            return
        if not inbox.empty():
            break
    yield {"error": "it stopped early"}


def _listen(inbox: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        inbox.put(line.strip())
    os._exit(0)


def main(folder: str) -> None:
    out = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever the engine prints must not mix with replies
    inbox: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox,), daemon=True).start()
    from mistralrs import Runner, Which

    try:
        which: Any = Which.Plain(model_id=folder)
        runner = Runner(which, in_situ_quant="Q8_0", max_seqs=1, prefix_cache_n=4, token_source="none")
    except Exception as error:
        print(json.dumps({"error": str(error)}), file=out)
        os._exit(1)
    print("{}", file=out)
    for line in filter(None, iter(inbox.get, None)):
        try:
            for message in _reply(runner, json.loads(line), inbox):
                print(json.dumps(message), file=out)
        except Exception as error:
            print(json.dumps({"error": str(error)}), file=out)


if __name__ == "__main__":
    main(sys.argv[1])
