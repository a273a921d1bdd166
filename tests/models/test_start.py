import subprocess
import sys

WARM_BESIDE_A_SLOW_IMPORT = """
import asyncio, sys, threading, time
import anthropic, openai
from syllabot.agent.models import load_models
from syllabot.settings import Settings

models, begun = load_models(Settings(openai_api_key="unused", anthropic_api_key="unused")), threading.Event()

def hold_up(event, arguments):
    if event == "import" and arguments[0] == "httpx._api":
        begun.set()
        time.sleep(1)

sys.addaudithook(hold_up)
threading.Thread(target=__import__, args=["httpx"]).start()
assert begun.wait(60)
asyncio.run(models.warm())
"""


def test_models_start_while_a_channel_is_still_loading_httpx():
    done = subprocess.run([sys.executable, "-c", WARM_BESIDE_A_SLOW_IMPORT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
