"""Stand-ins for Telegram's Bot API and the WhatsApp Cloud API. They refuse what the published references refuse."""

import hashlib
import hmac
import itertools
import json
import re
import time

from pms_sim.wire import Answer, Loopback


class _Service(Loopback):
    def __init__(self):
        super().__init__()
        self.sent = []  # (address, text, {label: value})
        self.refusals = []  # answers to give to the next sends
        self.files = {}
        self.numbers = itertools.count(1)

    def respond(self, request):
        status, content = self.answer(request.target, json.loads(request.body or "{}"), request.headers)
        return Answer(content, status, {"Connection": "close"})

    def keep(self, content):
        self.files[file_id := str(next(self.numbers))] = content
        return file_id


class Telegram(_Service):
    TOKEN = "4242:stand-in_token"
    TOO_FAST = (
        429,
        {"ok": False, "error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 30}},
    )
    BLOCKED = 403, {"ok": False, "error_code": 403, "description": "Forbidden: bot was blocked by the user"}

    def __init__(self):
        super().__init__()
        self.updates, self.answered, self.polling, self.conflicts = [], [], 0, 0

    def event(self, address, text="", *, press=None, photo=None, at=None, chat="private"):
        number, person = next(self.numbers), {"id": int(address), "is_bot": False, "first_name": "Ana"}
        message = {"message_id": number, "date": int(at or time.time()), "chat": {"id": int(address), "type": chat}}
        if press:
            pressed = {"id": f"q{number}", "from": person, "message": message, "chat_instance": "1", "data": press}
            return {"update_id": number, "callback_query": pressed}
        if photo:
            sizes = [{"file_id": self.keep(content), "width": 90} for content in (b"\xff\xd8\xffthumbnail", photo)]
            message |= {"photo": sizes, **({"caption": text} if text else {})}
        return {"update_id": number, "message": message | {"from": person} | ({} if photo else {"text": text})}

    def answer(self, path, given, headers):
        if not (found := re.fullmatch(rf"(/file)?/bot{self.TOKEN}/(.+)", path)):
            return 401, {"ok": False, "error_code": 401, "description": "Unauthorized"}
        if found[1]:
            return 200, self.files[found[2].removeprefix("photos/")]
        if found[2] == "sendMessage" and self.refusals:
            return self.refusals.pop(0)
        try:
            return 200, {"ok": True, "result": getattr(self, found[2])(**given)}
        except (AssertionError, KeyError) as error:
            return 400, {"ok": False, "error_code": 400, "description": f"Bad Request: {error}"}

    def getMe(self):
        return {"id": 4242, "is_bot": True, "first_name": "Books", "username": "books_bot"}

    def getUpdates(self, timeout, allowed_updates, offset=0):
        self.conflicts += self.polling
        self.polling += 1
        self.updates[:] = [update for update in self.updates if update["update_id"] >= offset]
        ends = time.monotonic() + timeout
        while not self.updates and time.monotonic() < ends:
            time.sleep(0.02)
        self.polling -= 1
        return self.updates[:100]

    def sendMessage(self, chat_id, text, link_preview_options, reply_markup=None):
        assert 1 <= len(text.encode("utf-16-le")) // 2 <= 4096, "message is too long"
        keys = [key for row in (reply_markup or {}).get("inline_keyboard", []) for key in row]
        assert all(1 <= len(key["callback_data"].encode()) <= 64 for key in keys), "BUTTON_DATA_INVALID"
        self.sent.append((str(chat_id), text, {key["text"]: key["callback_data"] for key in keys}))
        return {"message_id": next(self.numbers), "date": int(time.time()), "chat": {"id": chat_id, "type": "private"}}

    def answerCallbackQuery(self, callback_query_id):
        self.answered.append(callback_query_id)
        return True

    def getFile(self, file_id):
        return {"file_id": file_id, "file_size": len(self.files[file_id]), "file_path": f"photos/{file_id}"}


def graph_error(status, code, message):
    return status, {"error": {"message": message, "type": "OAuthException", "code": code, "fbtrace_id": "A"}}


class WhatsApp(_Service):
    TOKEN, SECRET, NUMBER = "EAAstandin", "app-secret", "106540352242922"
    TOO_FAST = graph_error(429, 130429, "Rate limit hit")
    BLOCKED = graph_error(400, 131026, "Message undeliverable")

    def event(self, address, text="", *, press=None, photo=None, at=None):
        sender = {"from" if address.isdecimal() else "from_user_id": address}
        message = sender | {"id": f"wamid.{next(self.numbers)}", "timestamp": str(int(at or time.time()))}
        if press:
            kind, content = "interactive", {"type": "button_reply", "button_reply": {"id": press, "title": "x"}}
        elif photo:
            kind, content = "image", {"id": self.keep(photo), "mime_type": "image/jpeg", "caption": text}
        else:
            kind, content = "text", {"body": text}
        return self.envelope(messages=[message | {"type": kind, kind: content}])

    def envelope(self, **value):
        metadata = {"display_phone_number": "15550783881", "phone_number_id": self.NUMBER}
        change = {"field": "messages", "value": {"messaging_product": "whatsapp", "metadata": metadata, **value}}
        return {"object": "whatsapp_business_account", "entry": [{"id": "1", "changes": [change]}]}

    def post(self, client, event, secret=SECRET):
        body = json.dumps(event).encode()
        signature = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        return client.post("/chat/whatsapp/", body, "application/json", headers={"X-Hub-Signature-256": signature})

    def answer(self, path, given, headers):
        if headers.get("authorization") != f"Bearer {self.TOKEN}":
            return graph_error(401, 190, "Invalid OAuth access token")
        if path == f"/{self.NUMBER}":
            return 200, {"id": self.NUMBER, "display_phone_number": "+1 555-078-3881", "verified_name": "Books"}
        if path.startswith("/media/"):
            return 200, self.files[path.removeprefix("/media/")]
        if path[1:] in self.files:
            return 200, {"messaging_product": "whatsapp", "id": path[1:], "url": f"{self.url}/media{path}"}
        if self.refusals:
            return self.refusals.pop(0)
        try:
            assert path == f"/{self.NUMBER}/messages"
            self.sent.append(self._checked(**given))
        except (AssertionError, KeyError, TypeError):
            return graph_error(400, 100, "Invalid parameter")
        self.last_id = f"wamid.{next(self.numbers)}"
        return 200, {"messaging_product": "whatsapp", "messages": [{"id": self.last_id}]}

    def _checked(self, messaging_product, type, to="", recipient="", **content):
        assert messaging_product == "whatsapp"
        assert to.isdecimal() or re.fullmatch(r"[A-Z]{2}\.\w+", recipient)
        address, content = to or recipient, content[type]
        if type == "template":
            return address, f"template {content['name']} {content['language']['code']}", {}
        if type == "text":
            assert 1 <= len(content["body"]) <= 4096
            return address, content["body"], {}
        assert 1 <= len(content["body"]["text"]) <= 1024
        if content["type"] == "button":
            rows = [button["reply"] for button in content["action"]["buttons"]]
            assert len({row["title"] for row in rows}) == len(rows) <= 3
            assert all(len(row["title"]) <= 20 for row in rows)
        else:
            rows = [row for section in content["action"]["sections"] for row in section["rows"]]
            assert len(rows) <= 10
            assert len(content["action"]["button"]) <= 20
            assert all(len(row["title"]) <= 24 and len(row.get("description", "")) <= 72 for row in rows)
        return address, content["body"]["text"], {row.get("description", row["title"]): row["id"] for row in rows}
