"""The settings of the bots that run inside the server, and which process runs each."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from dicefight.core.rules.sheets import Form, Text, filled
from dicefight.service.accounts.accounts import require_admin
from dicefight.service.community import Community
from dicefight.service.errors import NotFoundError
from dicefight.service.revisions import check_revision, revision_of
from dicefight.store import settings
from dicefight.store.accounts import Account

SECRETS = ("token", "password")
_LEASE_SECONDS = 20


def _shaped(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"it must look like {example}")
        return text

    return AfterValidator(check)


class DiscordSettings(Form):
    token: str = Field(min_length=1, max_length=200, repr=False)


class IrcSettings(Form):
    server: Annotated[
        Text, _shaped(r"([\w.-]+|\[[0-9a-fA-F:]+\]):([1-5]?\d{1,4}|6[0-4]\d{3}|65[0-4]\d\d)", "irc.example.org:6697")
    ]
    nick: Annotated[Text, _shaped(r"[A-Za-z\[-`{-}][\w\[-`{-}-]{0,29}", "referee")]
    channels: Annotated[
        list[Annotated[Text, _shaped(r"[#&][^\s,]{1,60}", "#inn")]],
        BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value),
    ] = Field(min_length=1, max_length=20)
    tls: bool = True
    account: Text = ""
    password: str = Field("", repr=False)
    trust: Text = ""


KINDS: Mapping[str, type[Form]] = {"discord": DiscordSettings, "irc": IrcSettings}


def stored(community: Community, kind: str) -> dict[str, Any]:
    """Loads a bot's `settings`, and whether it is `running`."""
    with community.database.reading() as connection:
        return dict(settings.read(connection, f"{kind}_bot", {"settings": {}, "running": False}))


def shown(community: Community, admin: Account, kind: str) -> dict[str, Any]:
    """Less the secrets, and with how it is doing."""
    require_admin(admin)
    found = stored(community, kind)
    with community.database.reading() as connection:
        lease = settings.read(connection, f"{kind}_lease", {"until": 0, "status": ""})
    status = lease["status"] if found["running"] or lease["until"] > community.clock() else ""
    open_ = {key: value for key, value in found["settings"].items() if key not in SECRETS}
    return {"settings": open_, "running": found["running"], "status": status, "revision": _revision(found)}


def _revision(bot: Mapping[str, Any]) -> str:
    return revision_of({key: value for key, value in bot["settings"].items() if key not in SECRETS}, bot["running"])


def set_up(
    community: Community,
    admin: Account,
    kind: str,
    given: Mapping[str, Any],
    running: bool,
    revision: str | None = None,
) -> None:
    """Stores a bot's settings.

    A secret that is left empty stays as it was, unless it would then go to another server.
    """
    require_admin(admin)
    if kind not in KINDS:
        raise NotFoundError("The bots are discord and irc.")
    old = stored(community, kind)["settings"]
    kept = {
        key: old[key]
        for key in SECRETS
        if key in old and not given.get(key) and old.get("server") == given.get("server")
    }
    checked = filled(KINDS[kind], {**given, **kept}, "").written() if running else old
    with community.database.writing() as connection:
        now = settings.hold(connection, f"{kind}_bot", {"settings": {}, "running": False})
        check_revision(revision, _revision(now), "This bot")
        settings.write(connection, f"{kind}_bot", {"settings": checked, "running": running})


def hold_lease(community: Community, kind: str, holder: str, status: str, *, seizing: bool = False) -> bool:
    """Whether `holder` is the one process that runs this bot, for a little longer."""
    now = community.clock()
    with community.database.writing() as connection:
        lease = settings.hold(connection, f"{kind}_lease", {"holder": "", "until": 0, "status": ""})
        if held := seizing or lease["holder"] == holder or lease["until"] < now:
            settings.write(
                connection, f"{kind}_lease", {"holder": holder, "until": now + _LEASE_SECONDS, "status": status}
            )
    return bool(held)


def release_lease(community: Community, kind: str, holder: str) -> None:
    with community.database.writing() as connection:
        if (lease := settings.hold(connection, f"{kind}_lease", {"holder": "", "until": 0, "status": ""}))[
            "holder"
        ] == holder:
            settings.write(connection, f"{kind}_lease", {**lease, "until": 0})
