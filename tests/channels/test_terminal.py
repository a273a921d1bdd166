import asyncio
import os
import sys


async def chat(providers, web, script, *options):
    environment = os.environ | providers.env() | web.environment()
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "syllabot",
        "chat",
        *options,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=environment,
    )
    out, errors = await process.communicate(script.encode())
    assert process.returncode == 0, errors.decode()
    return out.decode()


async def test_a_piped_chat_waits_for_each_reply(providers, web):
    out = await chat(providers, web, "\ufefftides\r\n6\n6\nb\n\n1\n99\n/settings\n1\n8\n")
    expected = [
        "What would you like to learn?",
        "card 1 of 3",
        "Question 1 of 5",
        "[1] A  [2] B  [3] C  [4] D  [5] I don't know\n[6] Next",
        "card 2 of 3",
        "card 3 of 3",
        "Question 2 of 5",
        "Question 3 of 5",
        "No button has that number.",
        "Your lesson arrives at 08:00",
    ]
    for text in expected:
        assert text in out
        out = out[out.index(text) :]
