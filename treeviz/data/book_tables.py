"""This module holds the example tables of the textbooks.

A categorical column is written as its categories and a string of digits: one for each row, which is the index of that
row's category.
"""

import pandas as pd

CodedColumns = dict[str, tuple[tuple[str, ...], str]]

_NO_YES = ("no", "yes")
_LOAN: CodedColumns = {
    "Age": (("young", "middle-aged", "old"), "000001111122222"),
    "Has a job": (_NO_YES, "001100010000110"),
    "Owns a house": (_NO_YES, "000100011111000"),
    "Credit rating": (("fair", "good", "excellent"), "011000112221120"),
    "Approved": (_NO_YES, "001100011111110"),
}
_TENNIS: CodedColumns = {
    "Outlook": (("Sunny", "Overcast", "Rain"), "00122210020112"),
    "Temperature": (("Hot", "Mild", "Cool"), "00012221211101"),
    "Humidity": (("High", "Normal"), "00001110111010"),
    "Wind": (("Weak", "Strong"), "01000110001101"),
    "Play": (("No", "Yes"), "00111010111110"),
}
_MELONS: CodedColumns = {
    "Colour": (("green", "dark", "pale"), "01102011102202120"),
    "Stem": (("curled", "bent", "straight"), "00000111122011100"),
    "Sound": (("muffled", "dull", "crisp"), "01010000122001001"),
    "Texture": (("clear", "faint", "blurred"), "00000010102211021"),
    "Navel": (("hollow", "shallow", "flat"), "00000111122200121"),
    "Touch": (("hard", "soft"), "00000110010100100"),
    "Good melon": (_NO_YES, "11111111000000000"),
}
_MELON_THOUSANDTHS = {
    "Density": (697, 774, 634, 608, 556, 403, 481, 437, 666, 243, 245, 343, 639, 657, 360, 593, 719),
    "Sugar": (460, 376, 264, 318, 215, 237, 149, 211, 91, 267, 57, 99, 161, 198, 370, 42, 103),
}
_MELON_MISSING_ROWS = {
    "Colour": (1, 5, 13),
    "Stem": (9, 17),
    "Sound": (3, 12),
    "Texture": (8, 10),
    "Navel": (6, 15),
    "Touch": (2, 11),
}
_RESTAURANT: CodedColumns = {
    "Alternate": (_NO_YES, "110110000101"),
    "Bar": (_NO_YES, "001001101101"),
    "Fri/Sat": (_NO_YES, "000110001101"),
    "Hungry": (_NO_YES, "110101010101"),
    "Patrons": (("none", "some", "full"), "121221012202"),
    "Price": (("$", "$$", "$$$"), "200021010200"),
    "Raining": (_NO_YES, "000001111000"),
    "Reservation": (_NO_YES, "100011010100"),
    "Type": (("French", "Thai", "burger", "Italian"), "012103212312"),
    "Minutes to wait": (("0–10", "10–30", "30–60", "over 60"), "020130003102"),
    "Will wait": (_NO_YES, "101101010001"),
}
AGES = ("21-25", "26-30", "31-35", "36-40", "41-45", "46-50")
SALARIES = ("26K-30K", "31K-35K", "36K-40K", "41K-45K", "46K-50K", "66K-70K")
_EMPLOYEES: CodedColumns = {
    "department": (("sales", "systems", "marketing", "secretary"), "00011112233"),
    "age": (AGES, "21202143251"),
    "salary": (SALARIES, "40145454320"),
    "status": (("senior", "junior"), "01110100101"),
}


def _decode(columns: CodedColumns) -> pd.DataFrame:
    return pd.DataFrame({name: [values[int(digit)] for digit in digits] for name, (values, digits) in columns.items()})


def loan() -> pd.DataFrame:
    return _decode(_LOAN)


def tennis() -> pd.DataFrame:
    frame = _decode(_TENNIS)
    frame.insert(0, "Day", [f"D{row + 1}" for row in frame.index])
    return frame


def restaurant() -> pd.DataFrame:
    return _decode(_RESTAURANT)


def watermelon() -> pd.DataFrame:
    return _decode(_MELONS)


def watermelon_measured() -> pd.DataFrame:
    frame = watermelon()
    for name, values in _MELON_THOUSANDTHS.items():
        frame.insert(frame.shape[1] - 1, name, [value / 1000 for value in values])
    return frame


def watermelon_with_missing_values() -> pd.DataFrame:
    frame = watermelon()
    for name, rows in _MELON_MISSING_ROWS.items():
        frame.loc[[row - 1 for row in rows], name] = None
    return frame


def employees() -> pd.DataFrame:
    frame = _decode(_EMPLOYEES)
    frame.insert(3, "count", [30, 40, 40, 20, 5, 3, 3, 10, 4, 4, 6])
    return frame


def ten_signs() -> pd.DataFrame:
    return pd.DataFrame({"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]})


def ten_points_to_boost() -> pd.DataFrame:
    return pd.DataFrame({"x": range(1, 11), "y": [5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9.0, 9.05]})


def ten_points() -> pd.DataFrame:
    return pd.DataFrame({"x": range(1, 11), "y": [4.5, 4.75, 4.91, 5.34, 5.8, 7.05, 7.9, 8.23, 8.7, 9.0]})
