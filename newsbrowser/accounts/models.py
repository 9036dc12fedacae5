from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """The project's own user model: Django can't swap one in once a database exists."""

    class Meta(AbstractUser.Meta):  # type: ignore[name-defined,misc]
        permissions = [
            ("edit", "Can correct the news and use topics"),
            ("administer", "Can manage accounts, sources and the installation"),
        ]
