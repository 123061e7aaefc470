import os
import socket
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner


def invoke_app(app, *arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def run_launcher(launcher, *arguments):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    options = {
        "torchrun": f"--nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}",
        "accelerate": f"launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}",
    }
    command = [Path(sys.executable).with_name(launcher), *options[launcher].split(), *arguments]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment, timeout=600)
    assert result.returncode == 0, result.stderr[-3000:]
