"""The generated SQL on real servers, which this starts and stops. `make databases` runs it; the tests do not."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pymysql
import pytest
from programs import CASES
from pytest import approx

SEARCHED = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])
USER = "nobody" if os.geteuid() == 0 else None  # neither server runs as root
TYPES = {"b": "BOOLEAN", "i": "INTEGER", "f": "DOUBLE PRECISION", "M": "TIMESTAMP", "O": "TEXT"}


def program(name):
    return shutil.which(name, path=SEARCHED) or pytest.fail(f"{name} is not installed")


@contextmanager
def serving(set_up, serve, connect):
    """Each takes the server's folder. It listens only on a socket there."""
    with tempfile.TemporaryDirectory() as folder:
        if USER:
            shutil.chown(folder, USER)
        subprocess.run(set_up(folder), user=USER, cwd=folder, check=True, capture_output=True)
        with subprocess.Popen(serve(folder), user=USER, cwd=folder) as server:
            try:
                while (connection := attempt(connect, folder)) is None:
                    assert server.poll() is None, "the server has ended"
                    time.sleep(0.1)
                with connection:
                    yield connection.cursor()
            finally:
                server.terminate()


def attempt(connect, folder):
    try:
        return connect(folder)
    except (psycopg.OperationalError, pymysql.OperationalError):
        return None


@pytest.fixture(scope="module")
def postgresql():
    with serving(
        lambda folder: [program("initdb"), "-U", "check", "-E", "UTF8", f"{folder}/data"],
        lambda folder: [program("postgres"), "-D", f"{folder}/data", "-k", folder, "-h", ""],
        lambda folder: psycopg.connect(host=folder, user="check", dbname="postgres", autocommit=True),
    ) as cursor:
        yield cursor


@pytest.fixture(scope="module")
def mysql():
    """MySQL or MariaDB, whichever `mysqld` is."""
    server = [program("mysqld"), "--no-defaults"]
    if b"MariaDB" in subprocess.check_output([*server, "--version"]):
        set_up = [program("mariadb-install-db"), "--no-defaults", "--auth-root-authentication-method=normal"]
    else:
        set_up = [*server, "--initialize-insecure"]
    quiet = ["--skip-networking", "--loose-mysqlx=OFF"]
    with serving(
        lambda folder: [*set_up, f"--datadir={folder}/data"],
        lambda folder: [*server, *quiet, f"--datadir={folder}/data", f"--socket={folder}/socket"],
        lambda folder: pymysql.connect(unix_socket=f"{folder}/socket", user="root", charset="utf8mb4"),
    ) as cursor:
        cursor.execute("CREATE DATABASE checks CHARACTER SET utf8mb4")
        cursor.execute("USE checks")
        yield cursor


def assert_answers(cursor, quote, dialect, case):
    tree, rows, expected = CASES[case]()
    rows = rows.assign(place=range(len(rows)))
    columns = [
        f"{quote}{name.replace(quote, quote * 2)}{quote} {TYPES[kind.kind]}" for name, kind in rows.dtypes.items()
    ]
    cursor.execute("DROP TABLE IF EXISTS t")
    cursor.execute(f"CREATE TABLE t ({', '.join(columns)})")
    cells = rows.astype(object).where(rows.notna(), None).to_numpy().tolist()
    cursor.executemany(f"INSERT INTO t VALUES ({', '.join(['%s'] * len(columns))})", cells)
    cursor.execute(f"SELECT\n{tree.to_sql(dialect=dialect)} FROM t ORDER BY place")
    found = [answer for (answer,) in cursor.fetchall()]
    assert found == expected if isinstance(expected[0], str) else list(map(float, found)) == approx(expected)


@pytest.mark.parametrize("case", CASES)
def test_postgresql(postgresql, case):
    assert_answers(postgresql, '"', "postgresql", case)


@pytest.mark.parametrize("mode", ["", "ANSI_QUOTES,NO_BACKSLASH_ESCAPES"])
@pytest.mark.parametrize("case", CASES)
def test_mysql(mysql, case, mode):
    mysql.execute("SET sql_mode = %s", [mode])
    assert_answers(mysql, "`", "mysql", case)
