import signal
import subprocess
import sys

WAITER = """
import time
from translations.deadlines import last_within

def steps(scratch):
    print("working", flush=True)
    time.sleep(300)
    yield

if __name__ == "__main__":
    last_within(300, steps, None)
"""


def test_the_work_ends_when_its_parent_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "waiter.py").write_text(WAITER)
    with subprocess.Popen([sys.executable, tmp_path / "waiter.py"], stdout=subprocess.PIPE, text=True) as parent:
        assert parent.stdout.readline() == "working\n"
        parent.send_signal(signal.SIGKILL)
        assert parent.communicate(timeout=60) == ("", None)  # the pipe closes only when the work has ended too
