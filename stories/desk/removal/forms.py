from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from crawl.models import Source
from stories.models import Manner


class ArticleForm(forms.Form):
    manner = forms.TypedChoiceField(
        choices=[(one, one) for one in (Manner.HIDE, Manner.ERASE)], coerce=Manner
    )
    reason = forms.CharField(label=_("Reason (optional)"), max_length=300, required=False)
    sure = forms.BooleanField(label=_("I understand that this cannot be undone"), required=False)

    def clean_sure(self) -> None:
        if self.cleaned_data.get("manner") == Manner.ERASE and not self.cleaned_data["sure"]:
            raise forms.ValidationError(_("Tick this box to erase it."))


class OutletForm(forms.Form):
    manner = forms.TypedChoiceField(choices=Manner.choices, coerce=Manner)
    reason = ArticleForm.base_fields["reason"]
    name = forms.CharField(label=_("To erase or delete it, type its name"), required=False)

    def __init__(self, source: Source, *args: Any) -> None:
        super().__init__(*args)
        self.source = source

    def clean_name(self) -> None:
        is_named = self.cleaned_data["name"].casefold() == self.source.name.casefold()
        if self.cleaned_data.get("manner") != Manner.HIDE and not is_named:
            raise forms.ValidationError(_("That is not this outlet’s name."))
