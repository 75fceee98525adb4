import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from dicefight.store.database import StorageError
from dicefight.store.schema import metadata
from dicefight.store.upgrade import open_database


def test_the_migrations_build_the_schema(fights):
    with fights.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_version_is_refused(fights, database_url):
    with fights.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(StorageError, match="newer dicefight"):
        open_database(database_url)


@pytest.mark.parametrize("url", ["", "fights.db", "mysql://localhost/fights", "sqlite://"])
def test_a_wrong_url_shows_a_right_one(url):
    with pytest.raises(StorageError, match="must look like"):
        open_database(url)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("my notes " * 500)
    with pytest.raises(StorageError, match="not a database"):
        open_database(f"sqlite:///{tmp_path / 'notes'}")
    assert (tmp_path / "notes").read_text() == "my notes " * 500
