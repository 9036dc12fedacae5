"""Reads the filters in a page's address. A bad one is named to the reader and left out."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from stories.models import Category


def _day() -> forms.DateField:
    message = _("That date was not understood, so it was left out. Write it as YYYY-MM-DD.")
    return forms.DateField(
        required=False, input_formats=["%Y-%m-%d"], error_messages={"invalid": message}
    )


class Filters(forms.Form):
    day = _day()
    to = _day()
    category = forms.ChoiceField(
        required=False,
        choices=Category.choices,
        error_messages={"invalid_choice": _("There is no such category, so all are shown.")},
    )
    storyline = forms.IntegerField(required=False, min_value=1)
    q = forms.CharField(required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.fields["from"] = _day()
        self.problems = list(
            dict.fromkeys(str(message) for errors in self.errors.values() for message in errors)
        )

    def value(self, name: str) -> Any:
        return self.cleaned_data.get(name, self.fields[name].to_python(None))
