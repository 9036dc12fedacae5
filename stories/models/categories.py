from django.db import models
from django.utils.translation import gettext_lazy as _


class Category(models.TextChoices):
    POLITICS = "politics", _("Politics")
    ECONOMY = "economy", _("Economy")
    WORLD = "world", _("World")
    SOCIETY = "society", _("Society")
    LOCAL = "local", _("Local")
    HEALTH = "health", _("Health")
    EDUCATION = "education", _("Education")
    SCIENCE = "science", _("Science and technology")
    CULTURE = "culture", _("Culture")
    SPORT = "sport", _("Sport")
