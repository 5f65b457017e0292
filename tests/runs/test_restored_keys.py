"""A restore turns the runs back, and never who may come in."""

import pytest

from steering.runs import audit_chain, backup
from steering.runs.database import RunDatabase
from steering.runs.keys import KeyStore
from steering.runs.roles import Role
from steering.runs.tables import access_keys


@pytest.fixture
def database(tmp_path):
    database = RunDatabase.in_file(tmp_path / "runs.sqlite")
    with database.writing() as connection:
        audit_chain.append(connection, audit_chain.RecordKind.TOOL, "call", {})
    return database


@pytest.fixture
def keys(database):
    return KeyStore(database)


def test_a_revoked_key_stays_revoked_and_a_later_one_works(database, keys, tmp_path):
    gone, staying = (keys.issue(name, Role.ADMIN)[1] for name in ("gone", "staying"))
    backup.backup(database, tmp_path / "copy")
    keys.revoke("gone")
    later = keys.issue("later", Role.READER)[1]
    for _ in range(2):
        assert backup.restore(database, tmp_path / "copy") == ["gone"]
        assert [bool(keys.find(key)) for key in (gone, staying, later)] == [False, True, True]


def test_a_backup_from_before_the_first_key_leaves_the_login_on(database, keys, tmp_path):
    backup.backup(database, tmp_path / "copy")
    key, _ = keys.issue("first", Role.ADMIN)
    backup.restore(database, tmp_path / "copy")
    assert keys.all() == [key]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_deleted_keys_do_not_come_back_working(database, keys, tmp_path, is_recorded):
    _, secret = keys.issue("gone", Role.ADMIN)
    backup.backup(database, tmp_path / "copy")
    if is_recorded:
        keys.clear()
    else:
        with database.writing() as connection:
            connection.execute(access_keys.delete())
    for _ in range(2):
        assert backup.restore(database, tmp_path / "copy") == ["gone"]
        assert keys.find(secret) is None


def test_a_new_home_takes_the_keys_as_they_were(database, keys, tmp_path):
    keys.issue("gone", Role.ADMIN)
    keys.issue("staying", Role.READER)
    keys.revoke("gone")
    backup.backup(database, tmp_path / "copy")
    new = RunDatabase.in_file(tmp_path / "new.sqlite")
    assert backup.restore(new, tmp_path / "copy") == []
    assert KeyStore(new).all() == keys.all()
