"""Seeded random text that mixes everything the text rules care about."""

import random

PIECES = [
    *"的一是在有人我他这中大来上国南京市长江桥後裡臺灣機場〇々𠮷𪚥",
    *["中华人民共和国", "高速公路", "服务", "研究生", "颱風", "二〇二四年"],
    *"，。！？“”「」·—…（）、 \t\n\u3000\x00\x1b\ufeff\u200b",
    *"abcXYZéßİΩжＡｂ0159０９.,:-_'@/%+#&",
    *["\r\n", "C++", "3.14", "12:30", "https://a.cn/x?y=1", "me@example.org", "www.", "://"],
    *["😀", "👍🏽", "👨‍👩‍👧", "🇨🇳", "1️⃣", "\u0301", "\ufe0f", "\u200d", "\U000e0100", "\u0600"],
    *["ひら", "カター", "한글", "\u1112\u1161", "क्षि", "น้ำ", "\ud83d", "\udc00", "\uffff"],
]


def random_texts(count, seed, longest=24):
    generator = random.Random(seed)
    for _ in range(count):
        yield "".join(generator.choices(PIECES, k=generator.randint(0, longest)))
