"""`torchrun` on one machine, kept to loopback: by itself it listens on every interface."""

import os
import socket
import sys

from torch import distributed
from torch.distributed import run

if __name__ == "__main__":
    # The second keeps the resolver from asking a name server what 127.0.0.1 is called.
    os.environ.update(GLOO_SOCKET_IFNAME="lo", RES_OPTIONS="attempts:0")
    server = socket.create_server(("127.0.0.1", 0))
    host, port = server.getsockname()
    # torchrun finds this store on its port, and uses it.
    store = distributed.TCPStore(
        host, port, is_master=True, multi_tenant=True, master_listen_fd=server.detach()
    )
    run.main([f"--master-addr={host}", f"--master-port={port}", *sys.argv[1:]])
