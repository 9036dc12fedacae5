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


class SectionCategory(models.Model):
    """Adds to or overrides the default map from outlets' sections and tags onto categories."""

    # In lower case, without accents.
    section = models.CharField(max_length=200, unique=True)
    # Blank where the section says nothing, and the classifier should decide.
    category = models.CharField(max_length=10, choices=Category, blank=True)

    def __str__(self) -> str:
        return f"{self.section}: {self.category}"
