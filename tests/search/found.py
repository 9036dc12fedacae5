from stories.search.matching import matching_records


def matching_articles(query):
    return matching_records(query)["article"].tolist()
