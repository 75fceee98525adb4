"""The files in format-1/ were written by the first release. They are never made again: a later format adds its own."""

import json
import lzma
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from dicefight.files.verify import verify
from dicefight.rulebooks import KEYS
from dicefight.service import backups, house_rules
from dicefight.service.accounts import accounts, characters
from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.service.fights import fair_dice
from dicefight.service.tournaments import progress
from dicefight.service.tournaments.overview import overview
from dicefight.store.upgrade import open_database
from tests.compatibility.surface import facts, recorded
from tests.everything import open_bouts, play_on
from tests.people import PASSWORD
from tests.serving import serving

FORMATS = sorted(Path(__file__).parent.glob("format-*"))


def test_nothing_that_was_offered_is_withdrawn():
    assert sorted(recorded() - facts()) == []


def test_all_that_is_offered_is_recorded():
    assert sorted(facts() - recorded()) == [], "Run: python -m tests.compatibility.surface"


def unpacked(folder, name):
    return lzma.decompress((folder / f"{name}.xz").read_bytes())


def plays_on(fights, folder):
    made, random = json.loads((folder / "contents.json").read_text(encoding="utf-8")), Random(1)
    values, community = made["values"], fights.community
    assert len(made["live"]) == len(made["finished"]) >= 6
    assert set(made["live"]) <= set(KEYS)
    with serving(fights) as client:
        for fight_id, token in (*made["live"].values(), *made["finished"].values()):
            assert client.get(f"/s/{token}").status_code == 200
            assert client.get(f"/api/v1/fights/{fight_id}").json()["fighters"] == made["fighters"][fight_id]
        assert client.get(f"/e/{values['entry_token']}").status_code == 200
        assert client.get("/api/v1/me", headers={"Authorization": f"Bearer {values['api_token']}"}).status_code == 200
    for fight_id, _ in made["live"].values():
        assert fights.read(fight_id).status == "live"
        play_on(fights, fight_id, random, 10)
        assert verify(fair_dice.archive_of(fights, fights.read(fight_id)))
    for fight_id, _ in made["finished"].values():
        assert fights.read(fight_id).record.last_hash == made["hashes"][fight_id]
    while bouts := open_bouts(fights, values["tournament_id"]):
        play_on(fights, bouts[0], random)
        progress.collect(fights, bouts[0])
    assert accounts.authenticate(community, "Herald", PASSWORD, "here").administers
    assert characters.read(community, values["character_id"]).sheets["nwn"]["str"] == 16
    assert [each.name for each in house_rules.saved(community)] == ["Inn"]
    return overview(community, values["tournament_id"]).brackets[0].champion


@pytest.mark.parametrize("folder", FORMATS, ids=lambda each: each.name)
class TestStored:
    def test_a_database_opens_and_plays_on(self, folder, tmp_path):
        (file := tmp_path / "old.sqlite3").write_bytes(unpacked(folder, "community.sqlite3"))
        with closing(open_database(f"sqlite:///{file}")) as database:
            assert plays_on(Fights(Community(database)), folder)

    @pytest.mark.both_databases
    def test_it_is_restored_as_a_backup(self, folder, fights, tmp_path):
        (file := tmp_path / "old.backup").write_bytes(unpacked(folder, "community.sqlite3"))
        backups.restore(fights, file)
        assert plays_on(fights, folder)

    def test_archives_verify(self, folder):
        archives = json.loads(unpacked(folder, "archives.json"))
        assert len(archives) >= 6
        assert all(verify(each, each["hash"]) for each in archives)
