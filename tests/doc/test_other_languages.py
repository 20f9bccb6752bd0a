import pytest
import spacy

from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.tokenizer import make_tokenizer
from spacy_admul.doc.words import word_mask

THAI = "ราคาสินค้าพุ่งสูงขึ้นอย่างรวดเร็วในปีนี้และทุกคนก็กำลังจมอยู่ในกองหนี้"


def sentences(doc):
    return [doc[start:end].text.strip() for start, end in sentence_bounds(doc)]


def tokenizer_for(lang):
    if package := {"ja": "sudachipy", "th": "pythainlp"}.get(lang):
        pytest.importorskip(package)
    return make_tokenizer(lang)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("hi", "कीमतें बढ़ीं। |हम डूब गए।"),
        ("ar", "هل ارتفعت الأسعار؟ |نعم."),
        ("el", "Ανέβηκαν οι τιμές; |Ναι."),
        ("hy", "Գները բարձրացան։ |Այո։"),
        ("am", "ዋጋ ጨመረ። |አዎ።"),
        ("zh", "他说：「物价飞涨。」|“真的？”|是的。"),
        ("ja", "「行こう。」と言った。|物価が上がった．|はい。"),
        ("th", f"ใช่ {THAI} |{THAI}"),
        ("es", "Subió.|¿Cuánto? |¡Mucho! |¿Vienes?, dijo el Sr. Díaz."),
        ("de", "„Es brennt.“ |Er kam am 3. Mai 2020. |»Geh!« |„Warum?“, fragte sie z. B. oft."),
        ("lb", "« Et reent. » |« Jo », sot de M. Roux."),
        ("sl", "Cene so 3. maja zrasle, t. j. močno. |Res je."),
        ("sw", "Bei zimepanda. |Ndiyo."),
    ],
)
def test_sentences_end_as_the_language_ends_them(lang, text):
    doc = tokenizer_for(lang)(text.replace("|", ""))
    assert doc.text == text.replace("|", "") and doc.lang_ == lang
    assert sentences(doc) == [sentence.strip() for sentence in text.split("|")]


def test_a_stop_that_spacy_leaves_on_its_word_still_counts():
    assert len(sentences(spacy.blank("xx")("Գները բարձրացան։ Այո։"))) == 2


def test_vowel_signs_are_part_of_a_word():
    assert word_mask(make_tokenizer("hi")("कीमतें बढ़ीं।")).tolist() == [True, True, False]


@pytest.mark.parametrize(("lang", "text"), [("zh", "物价飞涨。"), ("ja", "物価が上がった。")])
def test_a_segmenter_keeps_a_long_text_as_typed(lang, text):
    typed = f"  {text}  \r\n&amp; \0<b>{text}</b> " + text * 2200
    doc = tokenizer_for(lang)(typed)
    assert doc.text == typed and doc[-3].lemma_ == {"zh": "", "ja": "上がる"}[lang]


def test_a_segmenter_makes_no_words_of_an_address():
    text = "看https://t.co/flood我们，@big_news和a.b@c.com吧 www.x.cn/wiki/经济。债务"
    doc = make_tokenizer("zh")(text)
    words = [token.text for token, is_word in zip(doc, word_mask(doc), strict=True) if is_word]
    assert doc.text == text and words == ["看", "我们", "和", "吧", "债务"]
