"""Wording that the screens and the command line share."""

import datetime


def dated(title: str) -> str:
    today = datetime.date.today()
    return f"{title}, {today.day} {today:%b}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
