from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """The project's own user model: Django can't swap one in once a database exists."""
