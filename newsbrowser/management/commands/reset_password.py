from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.forms import SetPasswordForm
from django.core.management.base import BaseCommand, CommandError

from newsbrowser.accounts import prompts, roles, throttling
from newsbrowser.accounts.models import User


class Command(BaseCommand):
    help = "Asks for an account's new password, ends its sessions and lifts its login throttle."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        user = User.objects.filter(username=User.normalize_username(name)).first()
        if user is None:
            known = ", ".join(map(str, roles.administrators().order_by("username"))) or "none"
            raise CommandError(f"No account is called {name}. Administrators: {known}.")
        form = SetPasswordForm(user, prompts.password_twice("new_password"))
        prompts.require_valid(form)
        form.save()
        throttling.forgive(user.get_username())
        state = "can log in with it" if user.is_active else "is deactivated, and can't log in"
        self.stdout.write(f"The password is changed. {user} {state}.")
