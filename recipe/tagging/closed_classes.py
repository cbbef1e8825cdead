"""Words that Peking University's tag set classes differently from Universal Dependencies."""


def _words(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def _table(**words_by_tag: str) -> dict[str, str]:
    return {word: tag for tag, words in words_by_tag.items() for word in words.split()}


# Words that keep one tag in nearly every use.
ALWAYS = _table(
    u="的 之 所 似的 的话 等等 来说 而言 来讲 般",
    y="吗 呢 吧 啊 呀 啦 嘛 呗 哇 么 喔 哟 囉 啰 咯 嘞 哩 矣 哉 乎 而已 罢了",
    e="嗯 哦 噢 哎 唉 咦 嘿 嗨 喂 哎呀 哎哟 嗯嗯",
    k="们 者",
    c="""而 但 但是 可是 然而 不过 而且 并且 以及 及 或 或者 或是 因为 所以 因此 因而 于是 如果
    假如 若 虽然 虽 尽管 即使 只要 无论 不论 不管 不仅 不但 而是 否则 从而 进而 此外 另外 同时
    然后 既然 既 且 况且 何况 总之 除非 以便 以免 及其 可见 与此同时 不然 那么 只有 甚至 乃至""",
    d="""不 没 未 很 也 都 就 还 又 再 才 已 已经 曾 曾经 最 更 太 较 仍 却 便 只 仅 将 正在 约
    一起 一直 非常 十分 首先 共 不再 大约 相 即将 尤其 尤其是 特别是 不断 并不 从未 越来越
    必须 分别 亦 均 皆 进一步 一度 再次 一旦 总是""",
    p="被 于 从 由 以 根据 按照 关于 对于 为了 随着 除了 自从 由于 据",
    r="""这 那 此 该 其 各 每 某 另 本 这些 那些 这个 那个 这样 那样 这么 这种 这里 那里 这儿 那儿
    哪 哪里 哪儿 哪些 哪个 谁 什么 怎么 怎样 怎么样 为什么 为何 如何 如此 多少 其中 其他 其它
    其余 任何 一切 有些 有的 大家 自己 自身 本身 别人 他人 彼此 各自 各种 各地 各国 各级 各位
    各个 各类 各项 每个 每天 每年 每次 这时 此时 那时 本人 之一 别的 啥""",
    m="一些 许多 很多 不少 大量 一点 一下 一个 多数 大多数 少数 众多 若干 全部 半 几 余",
    t="""现在 目前 当前 今天 明天 昨天 今日 今年 去年 明年 当时 当年 当天 未来 将来 最近
    如今 今后 近年 近日 日前 上午 中午 下午 晚上 早上 今晚 昨晚 后来 古代 现代 近代 当代 同年""",
    f="""之间 之后 之前 之中 之内 之外 之下 之上 以上 以下 以后 以前 以来 以内 以外 期间 当中
    内 外 里 间 后 前 中间 附近 周围 最后""",
    b="主要 所有 整个 副 唯一 大型 小型 公共 国有 男 女",
    a="全 不同 一样 一般 重要 大 小 新 好 最佳",
    n="时候 人们 全国 我国 本国 全球 全世界 世纪 年代",
    v="是 有 没有 可以 能 能够 应该 应当 可能 是否 成为 作为 有关 请 来 去 如",
)

# Prepositions, as opposed to the localizers and conjunctions that share the UPOS ADP.
PREPOSITIONS = _words(
    """在 对 为 向 往 朝 给 跟 同 与 和 比 把 按 用 因 自 至 到 当 经 经过 通过 依 依照 依据 凭
    除 沿 沿着 替 趁 针对 基于 至于 鉴于 本着 靠 借 透过 藉由"""
)
# Verbs in Universal Dependencies, and prepositions here when another verb follows.
COVERBS = _words("为 给 用 像 作为 经过 针对 基于 离")
LOCALIZERS = _words("上 中 下 旁 边 初 末 底 东 西 南 北 左 右 前后 左右")
PARTICLES = _words("了 着 过 得 地 等")
MEASURES = _words(
    """个 位 名 次 种 类 项 条 件 家 张 本 部 台 辆 架 座 所 间 场 届 批 份 篇 首 句 段 层 级 点 分
    组 套 支 只 头 匹 颗 粒 片 块 道 轮 期 户 处 起 笔 封 幅 门 节 章 集 代 倍 岁 年 天 周 秒 分钟
    元 美元 米 公里 公斤 克 吨 亩 度 杯 瓶 碗 勺 些"""
)
