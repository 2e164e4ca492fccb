"""How long one visitor's screen waits while another's large file is read.

python -m benchmarks.visitors
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from tests.browser.harness import APP_COMMAND, serve
from tests.trust.visitor import arriving

WORDS = np.array(["Very poor", "Poor", "Don’t know", "Good", "Very good"])
IN_ONE_PROCESS = "from shapley_core.common import apart; apart.LARGE = 2**40; "


def waits(command: list[str], content: bytes) -> tuple[float, float, float]:
    """The other visitor's usual wait, their longest during the upload, and the upload's own."""
    with (
        serve(command) as server,
        arriving(server.url) as large,
        arriving(server.url) as other,
        ThreadPoolExecutor(1) as thread,
    ):

        def click() -> float:
            start = time.perf_counter()
            other.open("")
            time.sleep(0.05)
            return time.perf_counter() - start - 0.05

        usual = float(np.median([click() for _ in range(60)]))
        start, longest = time.perf_counter(), 0.0
        upload = thread.submit(large.upload, "Survey file", ("large.csv", content))
        while not upload.done():
            longest = max(longest, click())
        upload.result()
        return usual, longest, time.perf_counter() - start


def main() -> None:
    answers = WORDS[np.random.default_rng(0).integers(0, len(WORDS), (60_000, 100))]
    content = pd.DataFrame(answers).add_prefix("q").to_csv(index=False).encode()
    print(f"A CSV file of {len(content) >> 20} MB")
    for name, first in (("Detected in the server", IN_ONE_PROCESS), ("As shipped", "")):
        usual, longest, own = waits([sys.executable, "-c", first + APP_COMMAND[-1]], content)
        print(
            f"{name}: usual wait {usual:.2f} s, longest {longest:.2f} s, "
            f"which is {longest / own:.0%} of the upload's {own:.1f} s"
        )


if __name__ == "__main__":
    main()
