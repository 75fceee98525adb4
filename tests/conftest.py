import ipaddress
import socket
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.store.upgrade import open_database
from tests.postgresql import programs, running_postgresql
from tests.serving import serving
from tests.web.pages import Visitor

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--every-form", action="store_true", help="try every form in the browser, and not every sixth")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--forbid-skips"):
        report.outcome, report.longrepr = "failed", f"Skipping is forbidden. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def loopback_only():
    """A forgotten override must not reach a real service."""

    def check(host):
        if host not in (None, "localhost") and not ipaddress.ip_address(host).is_loopback:
            raise ValueError(f"A test tried to reach {host}.")

    def connect(self, address, original=socket.socket.connect):
        if self.family in (socket.AF_INET, socket.AF_INET6):
            check(address[0])
        return original(self, address)

    def getaddrinfo(host, *others, original=socket.getaddrinfo, **named):
        check(host.decode() if isinstance(host, bytes) else host)
        return original(host, *others, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", connect)
        patch.setattr(socket, "getaddrinfo", getaddrinfo)
        yield


@pytest.fixture(scope="session")
def postgresql():
    if not programs():
        pytest.skip("PostgreSQL is not installed. On Debian: sudo apt-get install postgresql")
    with running_postgresql() as server:
        yield server


def pytest_generate_tests(metafunc):
    both = metafunc.definition.path.relative_to(Path(__file__).parent).parts[0] in ("service", "store")
    if both or metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def database_url(request, tmp_path, monkeypatch):
    """Also keeps every command that a test runs away from the user's own database."""
    url = f"sqlite:///{tmp_path / 'fights.sqlite3'}"
    if getattr(request, "param", "") == "postgresql":
        url = request.getfixturevalue("postgresql").new_database()
    monkeypatch.setenv("DICEFIGHT_DATABASE_URL", url)
    return url


class Clock:
    """Real time, which a test can put forward."""

    ahead = 0

    def __call__(self):
        return time.time() + self.ahead


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def fights(database_url, clock):
    with closing(open_database(database_url)) as database:
        yield Fights(Community(database, clock))


@pytest.fixture
def community(fights):
    return fights.community


@pytest.fixture
def client(fights):
    """An HTTP client of a real server."""
    with serving(fights) as client:
        yield client


@pytest.fixture(autouse=True)
def no_fault_is_contained(request, caplog):
    """The product hides a rulebook's fault from its players. It must not hide one from the tests."""
    yield
    found = [each.exc_text for each in caplog.get_records("call") if each.name == "dicefight.core.engine.faults"]
    assert not found or request.node.get_closest_marker("rule_faults"), found


@pytest.fixture
def reader(client, community):
    """Makes visitors who use the site without a browser: signed in if they are given a name."""
    made = []

    def make(name="", role="player"):
        made.append(Visitor(client, community, name, role))
        return made[-1]

    yield make
    for each in made:
        each.client.close()
