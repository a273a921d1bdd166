"""Telling a certificate that cannot be verified from a network that is down."""

import ssl

CERTIFICATE_FIX = (
    "Install this machine's CA certificates: the ca-certificates package on Linux, or Install "
    "Certificates.command for python.org's Python on macOS. If a proxy or the server has an authority of its "
    "own, name its file in SSL_CERT_FILE."
)
# OpenSSL's codes for a chain that ends at no known authority, as opposed to an expired or misnamed certificate.
_UNKNOWN_AUTHORITY = {2, 18, 19, 20, 21}


def lacks_authority(error: BaseException | None) -> bool:
    """Whether `error` came, however indirectly, of a certificate whose authority this machine does not know."""
    seen = set()
    while error and error not in seen:
        if isinstance(error, ssl.SSLError) and getattr(error, "verify_code", None) in _UNKNOWN_AUTHORITY:
            return True
        seen.add(error)
        error = error.__cause__ or error.__context__
    return False
