from django.contrib.auth.forms import UserCreationForm

from newsbrowser.accounts.models import User


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
