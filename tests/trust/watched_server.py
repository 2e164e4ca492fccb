"""The real app, which prints each file that it writes and each survey that it reads or frees.

Any connection or name look-up beyond loopback is printed too, and is stopped before it is made.
"""

import os
import sys
import weakref

from streamlit import net_util

from shapley_core.survey import Survey
from shapley_core.ui.server.launch import LOOPBACK, launch

COMMAND = (sys.executable, __file__)
SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
LOOKS_UP = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}


def say(*words):
    os.write(1, f"\n{' '.join(map(str, words))}\n".encode())


def reported(server, kind):
    """The server's lines that start with OUTSIDE, WROTE, READ or FREED."""
    lines = server.log.read_text(errors="replace").splitlines()
    return [line for line in lines if line.startswith(kind)]


def watch(event, arguments):
    if event in SENDS | LOOKS_UP:
        address = arguments[1] if event in SENDS else arguments
        if address and address[0] not in {LOOPBACK, "::1", "localhost", None}:
            say("OUTSIDE", event, address)
            raise PermissionError("The tests allow loopback only.")
    elif event == "open":
        path, _, flags = arguments
        # A number is a file already open. Python and Numba keep compiled code in __pycache__.
        harmless = isinstance(path, int) or "__pycache__" in str(path)
        if flags & (os.O_WRONLY | os.O_RDWR) and not harmless:
            say("WROTE", path)


def counted(start):
    def counting(survey, *arguments, **options):
        start(survey, *arguments, **options)
        say("READ")
        weakref.finalize(survey, say, "FREED")

    return counting


if __name__ == "__main__":
    sys.addaudithook(watch)
    # Streamlit's own look-ups name real hosts, which a test should not even try to reach.
    for name in ("get_internal_ip", "get_external_ip"):
        setattr(net_util, name, lambda name=name: say("OUTSIDE", name))
    os.environ["NO_PROXY"] = "*"  # A proxy on loopback would hide a request.
    Survey.__init__ = counted(Survey.__init__)
    sys.exit(launch(None, False))
