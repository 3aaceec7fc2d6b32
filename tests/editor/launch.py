"""The script that the simulated Editor's process runs.

With `--fork`, it is the parent of many: each pair of pipes that comes over the socket on stdin gets
an Editor of its own, without the cost of starting Python.
"""

import os
import signal
import socket
import sys


def fork_editors(serve):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # An Editor that ends is gone at once.
    requests = socket.socket(fileno=os.dup(0))
    while pipes := socket.recv_fds(requests, 1, 2)[1]:
        pid = os.fork()
        if not pid:
            requests.close()
            for stream, pipe in enumerate(pipes):
                os.dup2(pipe, stream)
        for pipe in pipes:
            os.close(pipe)
        if not pid:
            return serve()
        requests.sendall(pid.to_bytes(8))
    return None


if __name__ == "__main__":
    from simulation.control import serve

    if sys.argv[1:] == ["--fork"]:
        fork_editors(serve)
    else:
        serve()
