import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.text.guess import other_language
from gssl.text.languages import NAMES

TEXTS = {
    "en": [
        "My parcel has not arrived, and nobody can tell me where it is.",
        "Why was I charged twice for the same order? Please send the money back.",
    ],
    "de": [
        "Mein Paket ist noch nicht da, und niemand kann mir sagen, wo es ist.",
        "Warum habe ich für die Bestellung zweimal bezahlt? Bitte schicken Sie das Geld zurück.",
    ],
    "fr": [
        "Mon colis n'est pas arrivé, et personne ne peut me dire où il est.",
        "Pourquoi ai-je payé deux fois pour la même commande ? Je veux que vous me rendiez cet argent.",
    ],
    "es": [
        "Mi paquete no ha llegado y nadie puede decirme dónde está.",
        "¿Por qué me han cobrado dos veces por el mismo pedido? Quiero que me devuelvan el dinero.",
    ],
    "ru": [
        "Моя посылка ещё не пришла, и никто не может сказать, где она.",
        "Почему с меня два раза взяли деньги за один заказ? Я хочу, чтобы вы их вернули.",
    ],
    "zh": ["我的包裹还没到，没有人知道它在哪里。", "为什么同一个订单收了两次钱？"],
    "ja": ["荷物がまだ届いていません。", "同じ注文で二回請求されたのはなぜですか。"],
    "ko": ["소포가 아직 도착하지 않았습니다.", "같은 주문에 왜 두 번 결제되었나요?"],
}


@pytest.mark.parametrize("language", TEXTS)
def test_another_language_is_named_and_the_right_one_passes(language):
    for expected in TEXTS:
        assert other_language(TEXTS[language], expected) == (None if expected == language else language)


@pytest.mark.parametrize(
    "texts",
    [[], ["", "😍 42"], ["Wo ist das Paket?"], ["der die das"] * 50, ["parcel refund invoice"] * 50],
    ids=["nothing", "no letters", "too little", "few different words", "no stop words"],
)
def test_without_plain_signs_nothing_is_named(texts):
    assert other_language(texts, "en") is None


@given(st.sampled_from(list(TEXTS)), st.sampled_from(list(TEXTS)), st.integers(1, 300))
def test_a_corpus_that_is_mostly_in_its_language_passes(own, other, copies):
    assert other_language(TEXTS[own] * 5 * copies + TEXTS[other] * copies, own) is None


@given(st.lists(st.text()), st.sampled_from(list(NAMES)))
def test_only_another_valid_option_is_ever_named(texts, expected):
    assert other_language(texts, expected) in {None, *NAMES} - {expected}
