"""Asks for a password in the terminal."""

from getpass import getpass

from django.core.management.base import CommandError
from django.forms import BaseForm
from django.utils import translation


def password_twice(field: str) -> dict[str, str]:
    try:
        return {f"{field}1": getpass(), f"{field}2": getpass("Password again: ")}
    except EOFError:
        raise CommandError("No password was given.") from None


def require_valid(form: BaseForm) -> None:
    with translation.override("en"):
        if not form.is_valid():
            problems = [str(problem) for field in form.errors.values() for problem in field]
            raise CommandError(" ".join(problems))
