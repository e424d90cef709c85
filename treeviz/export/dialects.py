"""Each class here says how one kind of database writes names, text and conversions."""

from treeviz.data.feature import Label
from treeviz.messages import Text, msg


class Standard:
    about: Text = msg(
        "A decision tree, written by treeviz for PostgreSQL and SQLite. MySQL and MariaDB would misread it: export the "
        "mysql dialect for them."
    )
    may_take_a_name_for_text = True  # as SQLite does, where the table has no such column

    def name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def text(self, text: str) -> str:
        return "'" + text.replace("'", "''").replace("\0", "' || char(0) || '") + "'"

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS TEXT)"

    def as_number(self, column: str) -> str:
        """Cast a column to a number, since SQLite would compare a column of text with a number letter by letter."""
        return f"CAST({column} AS DOUBLE PRECISION)"

    def is_no_number(self, text: str) -> str:
        has_other_signs, has_no_digit = f"TRIM({text}, '-+.0123456789eE') <> ''", f"TRIM({text}, '-+.eE') = ''"
        return f"{has_other_signs} OR {has_no_digit} OR REPLACE(LOWER({text}), 'e-', '') LIKE '_%-%'"

    def exactly(self, text: str) -> str:
        """Return an expression that compares with text letter for letter."""
        return text

    def literal(self, value: Label) -> str:
        if isinstance(value, str):
            return self.text(value)
        return str(value).upper() if isinstance(value, bool) else repr(value)


class SQLite(Standard):
    about = msg("A decision tree, written by treeviz for SQLite.")
    may_take_a_name_for_text = False

    def name(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"


class MySQL(SQLite):
    about = msg("A decision tree, written by treeviz for MySQL and MariaDB.")

    def text(self, text: str) -> str:
        """Quote a text. A backslash's meaning depends on the server's mode, so text with one is written as bytes."""
        if "\\" in text or "\0" in text:
            return f"_utf8mb4 X'{text.encode().hex()}'"
        literal = super().text(text)
        return literal if text.isascii() else f"_utf8mb4{literal}"

    def as_text(self, column: str) -> str:
        return f"CONVERT({column} USING utf8mb4)"

    def as_number(self, column: str) -> str:
        return f"({column} + 0e0)"

    def is_no_number(self, text: str) -> str:
        return f"{text} NOT REGEXP '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$'"

    def exactly(self, text: str) -> str:
        """Cast to bytes, since the default collations ignore letter case, accents and trailing spaces."""
        return f"CAST({text} AS BINARY)"


DIALECTS = {"standard": Standard(), "postgresql": Standard(), "sqlite": SQLite(), "mysql": MySQL(), "mariadb": MySQL()}
