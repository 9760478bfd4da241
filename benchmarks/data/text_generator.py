"""Synthetic answer text: a few frequent sentences and a long tail of nearly unique ones."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from random import Random

FREQUENT_SENTENCE_COUNT = 300
FREQUENT_SENTENCE_SHARE = 0.25
FRAGMENT_COUNT = 4000


def build_zipf_weights(count: int) -> list[float]:
    """Return `count` cumulative weights, where the weight of rank n is 1/n."""
    return list(accumulate(1 / rank for rank in range(1, count + 1)))


@dataclass(frozen=True)
class TextGenerator:
    words: str

    def _generate_phrases(self, count: int, length: int, seed: str) -> list[str]:
        rng, words = Random(seed), self.words.split()
        return [" ".join(rng.choices(words, k=length)) for _ in range(count)]

    @cached_property
    def frequent_sentences(self) -> list[str]:
        return [
            f"{text.capitalize()}."
            for text in self._generate_phrases(FREQUENT_SENTENCE_COUNT, 9, "stock")
        ]

    @cached_property
    def _frequent_weights(self) -> list[float]:
        return build_zipf_weights(FREQUENT_SENTENCE_COUNT)

    @cached_property
    def _openings(self) -> list[str]:
        return [text.capitalize() for text in self._generate_phrases(FRAGMENT_COUNT, 5, "opening")]

    @cached_property
    def _endings(self) -> list[str]:
        return self._generate_phrases(FRAGMENT_COUNT, 6, "ending")

    def generate_sentence(self, rng: Random) -> str:
        opening, ending = divmod(int(rng.random() * FRAGMENT_COUNT**2), FRAGMENT_COUNT)
        return f"{self._openings[opening]} {self._endings[ending]}."

    def generate_answer(
        self, rng: Random, min_length: int, max_length: int, min_sentences: int
    ) -> list[str]:
        """Return at least `min_sentences` sentences, with a total length near the given range."""
        target_length = rng.randint(min_length, max_length)
        sentences: list[str] = []
        length = -1
        while length < target_length or len(sentences) < min_sentences:
            if rng.random() < FREQUENT_SENTENCE_SHARE:
                sentence = rng.choices(self.frequent_sentences, cum_weights=self._frequent_weights)[
                    0
                ]
            else:
                sentence = self.generate_sentence(rng)
            length += len(sentence) + 1
            if length > max_length and len(sentences) >= min_sentences:
                break
            sentences.append(sentence)
        return sentences


ENGLISH = TextGenerator(
    "the the a your this our each is was will can may must and or but for with from after before"
    " under within claim policy invoice payment refund repair estimate adjuster deductible premium"
    " coverage vehicle roof kitchen water damage report photo receipt form letter deadline account"
    " balance review approval rental contractor inspection covers excludes needs shows lists"
    " confirms requires includes arrives remains submitted pending approved delayed missing signed"
    " original written partial further usually already today days weeks customer team limit total"
)

MULTILINGUAL = TextGenerator(
    "заказ доставка возврат оплата спасибо адрес 注文 配送 返品 支払い 確認 请稍候 订单 退款 "
    "주문 배송 환불 طلب توصيل فاتورة הזמנה משלוח आदेश भुगतान παραγγελία Rückgabe größer café "
    "livraison déjà envío mañana đơn hàng 📦 🚚 👍🏽 👩‍💻 𠮷野家"
)
