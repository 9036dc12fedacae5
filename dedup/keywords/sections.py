"""The default map from outlets' own section names and tags onto the ten categories."""

from collections.abc import Iterable, Mapping

from dedup.text.cleaning import fold

_SECTIONS = {
    "politics": "política, politics, eleições, elecciones, elections, parlamento, poder, 政治",
    "economy": "economia, economy, negócios, negocios, business, mercados, markets, empresas, "
    "dinheiro, finanças, finanzas, finance, money, 経済, ビジネス",
    "world": "mundo, internacional, world, international, el mundo, world news, 国際",
    "society": "sociedade, sociedad, society, justiça, justicia, crime, polícia, policiales, "
    "sucesos, direitos humanos, cotidiano, 社会",
    "local": "local, regional, regiões, cidades, ciudades, 地方・地域, 地域",
    "health": "saúde, salud, health, 医療, 健康",
    "education": "educação, ensino, educación, education, 教育",
    "science": "ciência, tecnologia, ciência e tech, ciência e tecnologia, tech, science, "
    "technology, サイエンス, 科学",
    "culture": "cultura, culture, artes, arts, entretenimento, entertainment, espectáculos, "
    "música, cinema, 文化, 文化芸能, 芸能",
    "sport": "desporto, esporte, esportes, futebol, modalidades, deportes, fútbol, sport, sports, "
    "football, スポーツ",
}


def section_key(section: str) -> str:
    return " ".join(fold(section).replace("-", " ").split())


DEFAULT_MAP = {
    section_key(section): category
    for category, sections in _SECTIONS.items()
    for section in sections.split(",")
}


def stated_category(sections: Iterable[str], mapping: Mapping[str, str] = DEFAULT_MAP) -> str:
    """The category of the first section that has one, or ""."""
    return next(filter(None, (mapping.get(section_key(section)) for section in sections)), "")
