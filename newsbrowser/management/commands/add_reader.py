from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from newsbrowser.accounts.forms import AccountForm


class Command(BaseCommand):
    help = "Creates an account that can read the site, and asks for its password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        try:
            passwords = {"password1": getpass(), "password2": getpass("Password again: ")}
        except EOFError:
            raise CommandError("No password was given.") from None
        form = AccountForm({"username": name, **passwords})
        with translation.override("en"):
            if not form.is_valid():
                problems = [str(problem) for field in form.errors.values() for problem in field]
                raise CommandError(" ".join(problems))
        self.stdout.write(f"{form.save().get_username()} can now log in.")
