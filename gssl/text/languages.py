"""The languages that have lemmas or a stop list, by code and by English name."""

import re

from gssl.errors import InputError

NAMES = dict(
    re.findall(
        r"(\w+):(\w+)",
        """af:afrikaans ar:arabic ast:asturian bg:bulgarian bn:bengali br:breton ca:catalan cs:czech cy:welsh
        da:danish de:german el:greek en:english eo:esperanto es:spanish et:estonian eu:basque fa:persian fi:finnish
        fr:french ga:irish gd:gaelic gl:galician gu:gujarati gv:manx ha:hausa he:hebrew hi:hindi hr:croatian
        hu:hungarian hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian ko:korean ku:kurdish
        la:latin lb:luxembourgish lt:lithuanian lv:latvian mk:macedonian ml:malayalam mr:marathi ms:malay nl:dutch
        nn:nynorsk no:norwegian pl:polish pt:portuguese ro:romanian ru:russian se:sami sk:slovak sl:slovene
        so:somali sq:albanian sr:serbian st:sotho sv:swedish sw:swahili th:thai tl:tagalog tr:turkish uk:ukrainian
        ur:urdu vi:vietnamese yo:yoruba zh:chinese zu:zulu""",
    )
)
_CODES = {name: code for code, name in NAMES.items()} | {code: code for code in NAMES} | {"nb": "no"}


def language_code(language: str) -> str:
    """Return the code of a `language` given as "de", "DE", "de-AT" or "German". An unknown one is refused."""
    code = _CODES.get(re.split("[-_]", language.strip().lower())[0])
    if code is None:
        raise InputError(
            f"There is no language {language!r}. Choose from: {', '.join(NAMES)}. "
            "For any other, use the lemmatizer 'none'."
        )
    return code
