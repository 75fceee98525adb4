"""Enough of Discord for the real library to run against, on loopback. It rejects what breaks a documented limit."""

import asyncio
import itertools
import json
import re
import time

from aiohttp import web

from tests.serving import eventually

GUILD, CHANNEL, APPLICATION, TOKEN = "10", "20", "30", "a.test.token"
EPHEMERAL = 64


def user(id_, name):
    return {"id": str(id_), "username": name, "discriminator": "0", "avatar": None, "global_name": name}


BOT = user(APPLICATION, "referee")


def _size(text):
    return len((text or "").encode("utf-16-le")) // 2


def _broken_in_a_message(body):
    rows = [row["components"] for row in body.get("components") or []]
    ids = [each["custom_id"] for row in rows for each in row]
    yield not 0 < _size(body.get("content")) <= 2000, "content"
    yield len(rows) > 5 or any(len(row) > 5 for row in rows), "rows"
    yield len(set(ids)) < len(ids) or any(_size(each) > 100 for each in ids), "custom_id"
    yield any(not 0 < _size(each["label"]) <= 80 for row in rows for each in row), "label"
    yield len(str(body.get("nonce") or "")) > 25, "nonce"
    yield body.get("allowed_mentions", {"parse": ["everyone"]}).get("parse") != [], "it could ping anyone"


def _broken_in_a_command(command):
    yield not re.fullmatch(r"[-_a-z0-9]{1,32}", command["name"]), "name"
    yield not 0 < len(command["description"]) <= 100, "description"
    yield len(command.get("options", [])) > 25 or len(command.get("choices", [])) > 25, "options"
    for option in command.get("options", []):
        yield from _broken_in_a_command(option)


def _broken_in_an_answer(kind, data):
    if kind == 4:
        yield from _broken_in_a_message(data)
    elif kind == 8:
        yield len(data["choices"]) > 25 or any(len(each["name"]) > 100 for each in data["choices"]), "choices"
    elif kind == 9:
        inputs = [each for row in data["components"] for each in row["components"]]
        yield len(data["title"]) > 45 or len(data["custom_id"]) > 100 or len(inputs) > 5, "modal"
        yield any(len(each["label"]) > 45 or len(each.get("value", "")) > 4000 for each in inputs), "input"


def _json(body, status=200, **headers):
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json", **headers}
    )


class StandIn:
    def __init__(self, port):
        self.url, self._port = f"http://127.0.0.1:{port}", port
        self.messages, self.rejected, self.commands, self.threads, self.opened = [], [], {}, {}, []
        self.answers, self.private, self.throttle = {}, {}, 0
        self._ids, self._sequence, self._asked_at, self._socket = itertools.count(1000), itertools.count(1), {}, None

    async def run(self):
        app = web.Application()
        app.add_routes([web.get("/gateway/", self._gateway), web.route("*", "/api/{path:.*}", self._api)])
        await (runner := web.AppRunner(app, shutdown_timeout=0.1)).setup()
        await web.TCPSite(runner, "127.0.0.1", self._port).start()
        self.loop = asyncio.get_running_loop()
        try:
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    async def _gateway(self, request):
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            op, self._socket = json.loads(frame.data)["op"], socket
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                ready = {"user": BOT, "guilds": [], "session_id": "s", "resume_gateway_url": f"{self.url}/gateway/"}
                await self._dispatch("READY", ready | {"application": {"id": APPLICATION, "flags": 0}})
                self.opened.append("identify")
            elif op == 6:
                await self._dispatch("RESUMED", {})
                self.opened.append("resume")
        return socket

    async def _dispatch(self, name, data):
        await self._socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    def drop(self):
        asyncio.run_coroutine_threadsafe(self._socket.close(code=4000), self.loop).result()

    def _channel(self, id_):
        metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
        thread = {"type": 11, "parent_id": CHANNEL, "owner_id": APPLICATION, "thread_metadata": metadata}
        thread |= {"message_count": 0, "member_count": 1}
        text = {"id": id_, "guild_id": GUILD, "name": "inn", "type": 0, "position": 0, "permission_overwrites": []}
        return text | thread if id_ in self.threads else text

    def message(self, channel, body):
        blank = {
            "author": BOT,
            "type": 0,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "edited_timestamp": None,
        }
        lists = {key: [] for key in ("attachments", "embeds", "mentions", "mention_roles")}
        return blank | lists | body | {"id": str(next(self._ids)), "channel_id": channel}

    def _check(self, findings):
        if broken := [what for is_broken, what in findings if is_broken]:
            self.rejected += broken
            raise web.HTTPBadRequest(text=str(broken))

    async def _api(self, request):
        body = await request.json() if request.can_read_body else {}
        match request.method, request.match_info["path"].split("/"):
            case "GET", ["users", "@me"]:
                return _json(BOT) if request.headers["Authorization"] == f"Bot {TOKEN}" else _json({}, 401)
            case "GET", [*_, "applications", "@me"]:
                about = {"name": "referee", "description": "", "icon": None, "owner": BOT, "verify_key": ""}
                return _json(about | {"id": APPLICATION, "bot_public": False, "bot_require_code_grant": False})
            case "PUT", ["applications", _, "commands"]:
                self._check(finding for each in body for finding in _broken_in_a_command(each))
                self.commands = {each["name"]: each for each in body}
                return _json([each | {"id": "1", "application_id": APPLICATION} for each in body])
            case "POST", ["interactions", id_, _, "callback"]:
                self._check(
                    [(id_ in self.answers, "answered twice"), *_broken_in_an_answer(body["type"], body.get("data"))]
                )
                self._check([(time.monotonic() - self._asked_at[id_] > 3, "answered late")])
                self.answers[id_] = body
                self.private[id_] += [body.get("data")] * (body["type"] == 4)
                return _json({"interaction": {"id": id_, "type": body["type"]}})
            case "POST", ["webhooks", _, id_]:
                self._check([(id_ not in self.answers, "no first answer"), *_broken_in_a_message(body)])
                self._check([(not body.get("flags", 0) & EPHEMERAL, "a refusal is public")])
                self.private[id_].append(body)
                return _json(self.message(CHANNEL, body))
            case "DELETE", ["webhooks", *_]:
                return web.Response(status=204)
            case _, ["channels", id_, *rest]:
                return self._in_a_channel(id_, rest, body)
        raise web.HTTPNotFound

    def _in_a_channel(self, id_, rest, body):
        if rest == ["threads"]:
            self._check([(not 0 < _size(body["name"]) <= 100, "thread name")])
            self.threads[id_ := str(next(self._ids))] = body["name"]
        if rest != ["messages"]:
            return _json(self._channel(id_))
        if self.throttle:
            self.throttle -= 1
            return _json({"retry_after": 0.05, "global": False}, 429, Via="1.1 stand-in")
        self._check(_broken_in_a_message(body))
        sent = [each for each in self.messages if body.get("enforce_nonce") and each.get("nonce") == body["nonce"]]
        self.messages += [] if sent else [self.message(id_, body)]
        return _json((sent or self.messages)[-1])

    def interact(self, who, kind, data, channel=CHANNEL, **more):
        """Gives the interaction's id once it has had its first answer."""
        id_ = str(next(self._ids))
        self.private[id_], self._asked_at[id_] = [], time.monotonic()
        event = {"id": id_, "token": id_, "application_id": APPLICATION, "type": kind, "version": 1, "data": data}
        event |= {"user": who, "channel": self._channel(channel), "guild_id": GUILD, "attachment_size_limit": 1, **more}
        event["member"] = {"user": event.pop("user"), "roles": [], "flags": 0, "joined_at": None}
        asyncio.run_coroutine_threadsafe(self._dispatch("INTERACTION_CREATE", event), self.loop).result()
        eventually(lambda: id_ in self.answers)
        return id_

    def command(self, who, command, /, channel=CHANNEL, completing=False, **given):
        kinds = {each["name"]: each["type"] for each in self.commands[command].get("options", [])}
        users = {each["id"]: each for each in given.values() if isinstance(each, dict)}
        options = [
            {"name": key, "type": kinds[key], "value": value["id"] if kinds[key] == 6 else value, "focused": completing}
            for key, value in given.items()
        ]
        data = {"id": "1", "name": command, "type": 1, "options": options, "resolved": {"users": users}}
        return self.interact(who, 4 if completing else 2, data, channel)

    def press(self, who, message, label):
        [button] = (each for row in message["components"] for each in row["components"] if each["label"] == label)
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        return self.interact(who, 3, data, message["channel_id"], message=message)

    def submit(self, who, channel, form, **values):
        rows = [
            {"type": 1, "components": [{"type": 4, "custom_id": key, "value": value}]} for key, value in values.items()
        ]
        return self.interact(who, 5, {"custom_id": form["custom_id"], "components": rows}, channel)

    def posted(self, wanted, after=0):
        return eventually(lambda: next((each for each in self.messages[after:] if wanted in each["content"]), None))

    def told(self, id_):
        return eventually(lambda: self.private[id_])[0]["content"]
