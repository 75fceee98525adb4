"""Secrets that are handed out once and stored only as digests."""

import base64
import hashlib
import hmac
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(24)


def derived_token(parent: str, purpose: object) -> str:
    """Makes a token that the holder of `parent` can work out again, and that tells nothing about `parent`."""
    return base64.urlsafe_b64encode(hmac.digest(parent.encode(), str(purpose).encode(), "sha256")[:24]).decode()


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def new_id() -> str:
    """Makes an id that is short enough to say aloud, and one of too many to guess an unlisted one."""
    return "".join(secrets.choice("23456789abcdefghjkmnpqrstuvwxyz") for _ in range(12))
