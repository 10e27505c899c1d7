"""What icc starts as its predictor: it hands its own pipes to the process that holds the model, and waits."""

import os
import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as connection:
        os.chdir(sys.argv[1])
        connection.connect("socket")
        socket.send_fds(connection, [b"pipes"], [0, 1])
        last_words = connection.makefile(encoding="utf-8").read()
    sys.exit(last_words or 0)
