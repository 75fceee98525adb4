"""A visitor who reads the site's pages and sends their forms as a browser without JavaScript would."""

import html
import re
from html.parser import HTMLParser

from dicefight.service.accounts import credentials
from tests.people import person
from tests.serving import http_client


class _Forms(HTMLParser):
    """Collects each form's action, and the values that it would send as it stands."""

    def __init__(self, text):
        super().__init__()
        self.forms, self._fields, self._select, self._option, self._area = {}, {}, None, None, None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "form":
            self._fields = {}
            self.forms[given.get("id", "")] = given.get("action", ""), self._fields
        elif tag == "input" and name and given.get("type") in ("checkbox", "radio"):
            if "checked" in given:
                self._fields.setdefault(name, []).append(given.get("value", "on"))
        elif tag == "input" and name and given.get("type") != "file":
            self._fields.setdefault(name, []).append(given.get("value") or "")
        elif tag == "textarea" and name:
            self._area, self._fields[name] = name, [""]
        elif tag == "select":
            self._select = name
        elif tag == "option" and self._select and ("selected" in given or self._select not in self._fields):
            self._fields[self._select] = [given.get("value") or ""]
            self._option = None if "value" in given else self._select

    def handle_data(self, text):
        if name := self._area or self._option:
            self._fields[name] = [text.removeprefix("\n")]

    def handle_endtag(self, tag):
        self._area = self._option = None
        if tag == "select":
            self._select = None


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.status, self.path = visitor, response.status_code, response.url.raw_path.decode()
        self.html, self._forms = response.text, _Forms(response.text).forms
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?bdi[^>]*>", "", self.html))).split())

    def _form(self, *parts):
        fitting = [each for each in self._forms if each == parts[0]] or [
            each for each in self._forms if each.startswith(parts[0]) and all(part in each for part in parts)
        ]
        assert len(fitting) == 1, (parts, list(self._forms))
        return self._forms[fitting[0]]

    def fields(self, *parts):
        """The values of the one form whose id starts with the first part, and has the others."""
        return {name: values[-1] for name, values in self._form(*parts)[1].items()}

    def send(self, *parts, **changes):
        """Sends that form. In the name of a field, write `__` for a full stop."""
        action, fields = self._form(*parts)
        data = fields | {name.replace("__", "."): value for name, value in changes.items()}
        return Page(self.visitor, self.visitor.client.post(action or self.path, data=data, follow_redirects=True))

    def link(self, label):
        [address] = re.findall(rf'href="([^"]*)"[^>]*(?:>|aria-label="){re.escape(label)}[<"]', self.html)
        return self.visitor.open(html.unescape(address))

    @property
    def shared(self):
        """The paths of the links that it offers for copying."""
        return re.findall(r'readonly value="http://[^/]+([^"]+)"', self.html)

    def reload(self):
        return self.visitor.open(self.path)


class Visitor:
    def __init__(self, site, community=None, name="", role="player"):
        self.client = http_client(site.base_url)
        if name:
            self.account = person(community, name, role)
            self.client.cookies["dicefight"] = credentials.issue(community, "sign-in", self.account.id)

    def open(self, path):
        return Page(self, self.client.get(path, follow_redirects=True))
