"""A PostgreSQL server of the tests' own, on loopback, in a temporary folder."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def programs():
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        raise RuntimeError("This needs PostgreSQL's programs. On Debian: apt-get install postgresql")
    return Path(found).parent


class Postgres:
    def __init__(self, *, durable=False):
        """Unless `durable`, commits do not wait for the disk."""
        self.port, self.password = free_port(), secrets.token_hex(12)
        self._durable, self._numbers = durable, count()
        self._user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="syllabot-postgres-"))
        (self._folder / "password").write_text(self.password)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        options = (
            "--username=syllabot --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync"
        )
        self._run("initdb", "--pgdata=data", *options.split())
        with (self._folder / "data/postgresql.conf").open("a") as configuration:
            configuration.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\nunix_socket_directories = ''\n"
                f"fsync = {self._durable}\n"
            )
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "--pgdata=data", "--log=log", "--wait", "start")

    def crash(self):
        self._run("pg_ctl", "--pgdata=data", "--mode=immediate", "--wait", "stop")

    def database(self, like=None):
        """The URL of a new database: empty, or a copy of the one at the URL `like`."""
        name = f"test_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2] if like else 'template0'}")
        return self._url(name)

    def drop(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _url(self, name):
        return f"postgresql://syllabot:{self.password}@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
