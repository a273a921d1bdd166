"""The child process in which llama.cpp serves one model on a loopback port.

It reads its options as one line of JSON, since other users can see a command line and the options hold the
key. It prints `READY` and its address, and exits when its input closes, so it never outlives Syllabot.
"""

import json
import os
import sys
import threading

READY = "Listening at "
_PROMPT_CACHE_MB = 384  # some 5,000 tokens of the default model: the instructions of every job in a lesson
_BATCH_TOKENS = 128  # a call that is given up stops after the batch that is being read


def _serve(model: str, key: str, context_tokens: int, threads: int) -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx = model, context_tokens
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = False
    params.verbosity = 1  # errors only
    params.enable_reasoning, params.default_template_kwargs = 0, {"enable_thinking": "false"}
    params.sampling.temp = 0.0
    params.n_parallel, params.cache_ram_mib = 1, _PROMPT_CACHE_MB
    params.slot_prompt_similarity = 0.7  # a prompt less like the last than this is looked up in the cache
    params.warmup = False
    if len(xllamacpp.get_device_info()) == 1:  # no GPU, which would be used without being asked
        params.n_batch = params.n_ubatch = _BATCH_TOKENS
        # The weights are rearranged for the processor, so mapping the file would hold them twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads, cpu.poll = threads, 0
    server = xllamacpp.Server(params)
    print(f"\n{READY}{server.listening_address}", flush=True)
    # From now on an error could quote a learner's text.
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    threading.Event().wait()


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    options = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_input, daemon=True).start()
    _serve(**options)
