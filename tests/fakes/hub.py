"""A model hub on loopback, and a chat model with random weights that is small enough to make on the spot."""

import asyncio
import hashlib
import json

import numpy as np
from aiohttp import web
from aiohttp.test_utils import TestServer
from safetensors.numpy import save_file

_COMMIT = "c0ffee" + "0" * 34
_VOCABULARY, _WIDTH = 49152, 64
_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def write_checkpoint(folder):
    """Shaped like SmolLM2. It writes nonsense, in whatever form a schema allows."""
    from gguf.vocab import bytes_to_unicode

    markers = ["<|im_start|>", "<|im_end|>"]
    words = [*markers, *bytes_to_unicode().values(), "ab"]
    words += [f"w{number}" for number in range(_VOCABULARY - len(words))]
    added = [{"id": number, "content": marker, "special": True} for number, marker in enumerate(markers)]
    model = {"vocab": {word: number for number, word in enumerate(words)}, "merges": ["a b"]}
    files = {
        "tokenizer.json": {"model": model, "added_tokens": added},
        "tokenizer_config.json": {"eos_token": markers[1], "chat_template": _TEMPLATE},
        "config.json": {"model_type": "llama", "vocab_size": _VOCABULARY, "num_hidden_layers": 1}
        | {"hidden_size": _WIDTH, "intermediate_size": _WIDTH, "max_position_embeddings": 8192}
        | {"num_attention_heads": 2, "num_key_value_heads": 2, "rope_theta": 1e4, "rms_norm_eps": 1e-5},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    square = [*(f"self_attn.{p}_proj" for p in "qkvo"), *(f"mlp.{p}_proj" for p in ("gate", "up", "down"))]
    shapes = {"embed_tokens": (_VOCABULARY, _WIDTH), "norm": _WIDTH}
    shapes |= {f"layers.0.{name}": (_WIDTH, _WIDTH) for name in square}
    shapes |= {f"layers.0.{name}_layernorm": _WIDTH for name in ("input", "post_attention")}
    luck = np.random.default_rng(0)
    weights = {
        f"model.{name}.weight": luck.normal(size=size).astype(np.float16) for name, size in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    return folder


class FakeHub:
    def __init__(self):
        self.repositories = {}  # hub id: {file name: bytes}
        self.downloads = []
        self.claimed_size = None  # what every file is said to weigh
        self.down = False
        self.stalls = False  # downloads stop halfway
        self.stalled = asyncio.Event()

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/api/models/{id:[^/]+/[^/]+}/revision/{revision}", self._revision)
        app.router.add_get("/api/models/{id:[^/]+/[^/]+}/tree/{revision}", self._tree)
        app.router.add_get("/{id:[^/]+/[^/]+}/resolve/{revision}/{file:.+}", self._file)
        self._server = TestServer(app, host="127.0.0.1")
        await self._server.start_server()
        self.url = str(self._server.make_url("")).rstrip("/")
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def _files(self, request):
        if self.down:
            raise web.HTTPBadRequest
        if (files := self.repositories.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound(headers={"X-Error-Code": "RepoNotFound"})
        return files

    async def _revision(self, request):
        siblings = [{"rfilename": name} for name in self._files(request)]
        return web.json_response({"id": request.match_info["id"], "sha": _COMMIT, "siblings": siblings})

    async def _tree(self, request):
        return web.json_response(
            [
                {
                    "type": "file",
                    "path": name,
                    "size": self.claimed_size or len(content),
                    "oid": _oid(content),
                }
                for name, content in self._files(request).items()
            ]
        )

    async def _file(self, request):
        content = self._files(request)[request.match_info["file"]]
        response = web.StreamResponse(headers={"X-Repo-Commit": _COMMIT, "ETag": f'"{_oid(content)}"'})
        response.content_length = self.claimed_size or len(content)
        await response.prepare(request)
        if request.method == "GET":
            self.downloads.append(request.match_info["file"])
            while self.stalls:
                await response.write(content[:1])
                self.stalled.set()
                await asyncio.sleep(0.05)
            await response.write(content)
        return response


def _oid(content):
    return hashlib.sha1(content).hexdigest()
