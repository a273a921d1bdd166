"""HTTPS and a proxy on loopback, in front of any fake that speaks plain HTTP."""

import asyncio
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from syllabot.cancelling import cancel_all


class Tunnel:
    """`url` is the fake over HTTPS, signed by `authority`. `proxy` leads there, whatever it is asked for."""

    def __init__(self, plain_url, folder):
        self._plain_port, self.authority = urlsplit(plain_url).port, folder / "authority.pem"
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._context.load_cert_chain(*_self_signed(self.authority, folder / "key.pem"))
        self.proxied, self._pipes = [], []

    async def __aenter__(self):
        self._secure = await asyncio.start_server(self._unwrap, "127.0.0.1", 0, ssl=self._context)
        self._proxy = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.host = f"localhost:{_port(self._secure)}"
        self.url, self.proxy = f"https://{self.host}", f"http://127.0.0.1:{_port(self._proxy)}"
        return self

    async def __aexit__(self, *_):
        self._secure.close()
        self._proxy.close()
        await cancel_all(self._pipes)

    async def _unwrap(self, reader, writer):
        await self._join(reader, writer, self._plain_port)

    async def _connect(self, reader, writer):
        self.proxied.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        await self._join(reader, writer, _port(self._secure))

    async def _join(self, reader, writer, port):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        self._pipes += map(asyncio.create_task, (_pipe(reader, far_writer), _pipe(far_reader, writer)))


async def _pipe(reader, writer):
    try:
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
    finally:
        writer.close()


def _port(server):
    return server.sockets[0].getsockname()[1]


def _self_signed(certificate_file, key_file):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    certificate_file.write_bytes(certificate.public_bytes(pem))
    key_file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return certificate_file, key_file
