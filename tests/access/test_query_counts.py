from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from newsbrowser.accounts import invitations
from newsbrowser.accounts.models import Role
from stories.desk.vocabulary import services
from stories.models import Manner, Removal
from tests.accounts.conftest import account


def test_query_counts_do_not_grow_with_accounts_terms_or_removals(admin_client, admin_user):
    def counts(numbers):
        for n in numbers:
            editor = account(f"editor{n}", Role.EDITOR)
            invitations.invite(admin_user, f"guest{n}", Role.READER)
            services.add_alias(f"Alias{n}", f"Name{n}")
            services.map_section(f"Section{n}", "sport")
            Removal.objects.create(
                manner=Manner.HIDE, article=n, editor=editor, made=timezone.now()
            )
        found = []
        for path in ("/accounts/", "/desk/vocabulary/", "/desk/removal/"):
            with CaptureQueriesContext(connection) as queries:
                assert admin_client.get(path).status_code == 200
            found.append(len(queries))
        return found

    assert counts(range(1, 3)) == counts(range(3, 9))
