from django.apps import apps


def test_no_crawl_model_points_at_stories():
    targets = {
        field.related_model._meta.app_label
        for model in apps.get_app_config("crawl").get_models()
        for field in (*model._meta.fields, *model._meta.many_to_many)
        if field.is_relation
    }

    assert "crawl" in targets
    assert "stories" not in targets
