"""Markdown and HTML."""

import json
import random
import warnings

import pytest

from hancut.search.sources import parse_html, parse_markdown

PAGE = "---\ntitle: 南京的桥\ntags: [桥, 交通]\ndate: 2024-03-01\n---\n\n## 历史\n\n大桥通车。\n"


def essentials(page):
    return page["title"], page.get("tags"), page.get("date"), page["body"]


@pytest.mark.parametrize(
    "saved",
    [
        PAGE,
        "\ufeff" + PAGE.replace("\n", "\r\n"),
        PAGE.replace("\n", "\r"),
        "\n\n" + PAGE.replace("\n", " \t\n"),
        PAGE.replace("南京的桥", '"南京的桥"').replace("2024-03-01", "'2024-03-01'"),
        PAGE.replace("南京的桥", ">\n  南京的桥").replace(" [桥, 交通]", "\n- 桥\n- 交通"),
        PAGE.replace("title", "# 注释\nTitle").replace("[桥, 交通]", "桥，交通"),
        PAGE.replace("\n---\n", "\n...\n"),
        '+++\ntitle = "南京的桥"\ntags = ["桥", "交通"]\ndate = 2024-03-01\n+++\n'
        "## 历史\n大桥通车。",
    ],
)
@pytest.mark.filterwarnings("error")
def test_front_matter_as_people_save_it(saved):
    expected = "南京的桥", ["桥", "交通"], "2024-03-01", "历史\n大桥通车。"
    assert essentials(parse_markdown(saved)) == expected


@pytest.mark.parametrize(
    "broken",
    [
        PAGE.replace("南京的桥", '"南京的桥'),
        PAGE.replace("交通]", "交通"),
        PAGE.replace(": ", "："),
        PAGE.replace(": ", ":"),
        PAGE.replace(" [桥, 交通]", "\n\t- 桥\n\t- 交通"),
        PAGE.replace("date", "about: 桥: 简介\ndate"),
    ],
)
def test_broken_front_matter_is_named_and_still_read(broken):
    with pytest.warns(UserWarning, match="a.md: the front matter is malformed"):
        assert essentials(parse_markdown(broken, "a.md")) == essentials(parse_markdown(PAGE))


def test_what_only_looks_like_front_matter_stays_text():
    assert parse_markdown("---\n大桥通车\n\n---\n正文")["body"] == "大桥通车\n正文"
    with pytest.warns(UserWarning, match="malformed"):
        assert (
            parse_markdown("---\n作者：张三\n\n大桥通车\n\n---\n正文")["body"] == "大桥通车\n正文"
        )
    with pytest.warns(UserWarning, match="no closing ---"):
        assert "正文" in parse_markdown("---\ntitle: 桥\n\n正文")["body"]


def test_values_stay_as_written():
    page = parse_markdown(
        "---\ntitle: 1.10\ntags: [no, 2024]\ndate: 2024-03-01 08:00:00 +0800\n---"
    )
    assert essentials(page) == ("1.10", ["no", "2024"], "2024-03-01 08:00:00+0800", "")
    with pytest.warns(UserWarning, match="the date is left out.*01/02/2024"):
        assert "date" not in parse_markdown("---\ndate: 01/02/2024\n---")


@pytest.mark.parametrize(
    ("markdown", "seen"),
    [
        ("[长江](https://a.org/x)**大**桥![图](b.png)[水][1]\n\n[1]: https://a.org", "长江大桥水"),
        ("长江\n大桥 is\nlong &amp; `<b>`<!-- 注释 -->", "长江大桥 is long & <b>"),
        ("**注意：**这里", "注意：这里"),
        ("| 桥 | 长 |\n|---|---|\n| 南京 | 6 |", "桥 长\n南京 6"),
        ("- [x] 甲\n  1. 乙\n\n> [!NOTE]\n> 丙", "甲\n乙\n丙"),
        ("```py\n# **注释：**甲\nif a:\n    {% b %}\n```", "# **注释：**甲\nif a:\n    {% b %}"),
        ("甲\n\n    f(){: b} **注：**乙", "甲\nf(){: b} **注：**乙"),
        ("![图](a.png){width=50%}甲**“乙”**丙\n{: .note }", "甲“乙”丙"),
        ("`{{< a >}}` 甲", "{{< a >}} 甲"),
        ("::: tip 提示\n甲\n:::\n乙", "提示\n甲\n乙"),
        ('!!! note "提示"\n    [甲](a.md)\n\n    乙\n\n!!! tip\n\n    *丙*', "提示\n甲\n乙\n丙"),
        ('{{< note >}}[甲]({{< ref "a" >}}){{< tip text="乙" id="b" >}}{{< /note >}}', "甲乙"),
        ("import Tabs from '@theme/Tabs';\n\n[TOC]\n\n<Tabs id=a>甲</Tabs>", "甲"),
        ("<script setup>\nlet a\n</script>\n\n甲<style>b {}</style>", "甲"),
        ("用 <script> 标签。\n\n乙", "用 <script> 标签。\n乙"),
        ("用 <style> 标签。\n\n乙\n\n<style>b {}</style>", "用 <style> 标签。\n乙"),
        ("返回 List<String> 或 <plaintext>。", "返回 List<String> 或 <plaintext>。"),
        ('<Card title="甲" href="/a" />\n\n<Title>乙</Title>', "甲\n乙"),
        ("<template>\n\n甲\n\n</template>", "甲"),
        ("## GET /users/{userId}\n## 变量 ${#HOME}", "GET /users/{userId}\n变量 ${#HOME}"),
        ("!!! warning 请先 backup\n    甲", "请先 backup\n甲"),
        ('{{< admonition tip "清理缓存" >}}甲{{< /admonition >}}', "tip 清理缓存甲"),
        ("{% note 提示 %}\n\n甲\n{% endnote %}", "提示\n甲"),
        (
            "{% codeblock %}\n<nav>甲{a}</nav>\n\n*b*\n{% endcodeblock %}",
            "<nav>甲{a}</nav>\n\n*b*",
        ),
        ("{{< highlight html >}}\n<b>甲</b>\n{{< /highlight >}}乙", "html\n<b>甲</b>\n乙"),
        ('- ```js title="配置.js" {1,2}\n  a\n  ```', "配置.js\na"),
        ("<?php 开头\n\n甲", "<?php 开头甲"),
        ("import 语句写作 'a'", "import 语句写作 'a'"),
    ],
)
def test_markdown_as_a_reader_sees_it(markdown, seen):
    assert parse_markdown(markdown)["body"] == seen


TAGS = """video audio canvas svg math object iframe script style title textarea noscript template
    select button nav header footer aside h1 rt xmp plaintext Video Script x-y"""


@pytest.mark.parametrize("tag", TAGS.split())
@pytest.mark.parametrize("parse", [parse_html, parse_markdown])
def test_no_tag_hides_the_text_after_it(parse, tag):
    for text in [
        f"<{tag} />\n\n<p>正文</p>\n\n<{tag}>甲</{tag}>",
        f'<{tag} hidden src="a.mp4"/>\n\n<p>正文',
        f"<{tag} onEnd={{() => go()}} />\n\n<p>正文",
        f"<{tag}>甲<p>正文",
    ]:
        page = parse(text)
        assert ("正文" in page["body"], "正文" in page["title"]) == (True, False), text


@pytest.mark.parametrize(
    "html",
    [
        "<!-- 甲<p>正文",
        "<p><![CDATA[正文]]>",
        "<h2><button>正文</button></h2>",
        "<select><option>甲<option>正文</select>",
        "<svg><title>图</title><text>正文</text></svg>",
        "<ruby>正<rt>zhèng</rt>文<rt>wén</rt></ruby>",
        "<ruby>zhèngwén<rt>正文</rt></ruby>",
        "<div aria-hidden=true>正文</div>",
        "<button aria-controls=a>问</button><div id=a hidden>正文</div>",
        "<h2><a class=header-anchor href=#a>正文</a></h2>",
        "<aside>正文</aside>",
        "<header><h2>正文</h2></header>",
        "<footer>这是正文。</footer>",
        "<article><footer>正文</footer></article>",
        "<div><h1>正文</h1></div><main>甲</main>",
        "<main>甲</main><section>这是正文。</section>",
        f"<script>{'for(i=0;i<n;i++){}' * 11_000}</script>正文",
    ],
    ids=lambda html: html[:30].encode("ascii", "ignore").decode(),
)
def test_text_that_a_reader_sees_is_kept(html):
    assert "正文" in parse_html(html)["body"]


def test_the_front_matter_of_hexo_and_zola():
    assert parse_markdown(PAGE.removeprefix("---\n")) == parse_markdown(PAGE)
    assert parse_markdown("title: 用法\n---\n正文")["body"] == "title: 用法\n正文"
    assert parse_markdown('+++\n[taxonomies]\ntags = ["运维"]\n+++\n')["tags"] == ["运维"]


def test_a_page_is_found_by_its_file_name(shell):
    shell.write("notes/租房清单.md", "先看采光。\n\n## 合同\n\n押一付三。")
    shell.write("notes/搬家清单.md", "## 前言\n\n# 纸箱")
    shell.index("notes")
    assert sorted(shell.held("title").values()) == ["租房清单", "纸箱"]
    for name in "租房", "搬家":
        assert shell.run("search", "idx", name).startswith(f"1. notes/{name}清单.md")


def test_the_anchors_of_markdown():
    page = parse_markdown("引言\n# 安装 `pip`（可选）\n## 用法\n## 用法\n## 其他 {#more}\n文")
    assert page["title"] == "安装 pip（可选）"
    assert [h["anchor"] for h in page["headings"]] == ["安装-pip可选", "用法", "用法-1", "more"]


@pytest.mark.parametrize(
    "around",
    [
        "<nav>首页</nav>{}<footer>版权</footer>",
        "<header>名</header><aside><a href=a>目录</a></aside>{}<script>if (a<b) x('<p>')</script>",
        "<div>站名</div><main>{}</main><div>版权</div>",
        '<ul class="docnav"><li><a href=a>上一页</a><li>手册</ul>{}<p hidden>隐藏',
        '<div class="has-sidebar"><div id=toc><p>目录</p><a href=#a>桥</a></div>{}</div>',
        "<style>p {{}}</style><!-- 注释 -->{}<noscript>请启用</noscript>",
    ],
)
@pytest.mark.filterwarnings("error")
def test_html_as_a_reader_sees_it(around):
    content = "<H2>桥</H2><p>长<a href=x>江</a>\r\n 大桥。<br>&lt;6&gt;<pre>\na\n  <i>b</i></pre>"
    page = parse_html("\ufeff<!doctype html><title> 南京 &amp; 桥</title>" + around.format(content))
    assert (page["title"], page["body"]) == ("南京 & 桥", "桥\n长江大桥。\n<6>\na\n  b")


def test_a_box_of_prose_is_no_navigation():
    assert parse_html("<div class=sidebar>见<a href=a>这份很长的手册</a>。</div>")["body"]


@pytest.mark.parametrize(
    "heading",
    [
        "<h2 id=a>桥<a class=headerlink href=#a>¶</a></h2>",
        "<h2><a name=a></a>桥</h2>",
        "<p>文</p><a id=a></a>\n<h2>桥</h2>",
        "<section id=a>\n<h2>桥</h2></section>",
        "<section id=a><span id=b></span><h2>桥<a class=headerlink href=#a>¶</a></h2></section>",
    ],
)
def test_the_anchors_of_html(heading):
    (found,) = parse_html(heading)["headings"]
    assert (found["text"], found["anchor"]) == ("桥", "a")


def test_any_text_is_read_and_its_headings_are_in_place():
    rng = random.Random(0)
    pieces = "<h2> </h2> <h3> <pre> </pre> <p> <td> <nav> <svg> <main> <frameset> --- ``` :::"
    pieces = [*pieces.split(), "# ", "\n", "\n", "a: ", "桥", "江", "\ud800", "\0", "**", "[", "{%"]
    with warnings.catch_warnings(action="ignore"):
        for _ in range(1500):
            text = "".join(rng.choices(pieces, k=rng.randint(0, 25)))
            for page in parse_markdown(text), parse_html(text):
                for heading in page["headings"]:
                    assert page["body"].startswith(heading["text"], heading["start"]), text
        assert parse_html("<span>" * 5000 + "桥")["body"] == "桥"


def test_a_page_that_nests_too_deeply_is_refused(shell):
    shell.write("a.html", "<div>" * 200_000)
    assert "a.html: more than 10,000 elements are open" in shell.index("a.html", fails=True)
    assert parse_html("<p>桥<br><svg><path d=a /></svg>" * 11_000)["body"].count("桥") == 11_000


def test_pinyin_and_other_keys_of_the_front_matter(shell, fixtures):
    site = str(fixtures / "site")
    assert "'meta.writer'" in shell.index(site, "--field", "meta.writer:keyword", fails=True)
    for _ in range(2):
        shell.index(site, "--field", "meta.author:keyword", "--pinyin")
    found = shell.run("search", "idx", "yingpan", "--filter", "meta.author:文档组")
    assert found.startswith("1. site/guide/install.md")
    assert "faq" not in found
    shell.run("index", "plain", site)
    assert "make a new one" in shell.run("index", "plain", site, "--pinyin", fails=True)


def test_a_site_is_indexed_filtered_and_searched(shell):
    shell.write(
        "site/guide/bridge.md", PAGE + "\n## 参观 {#visit}\n\n[门票](https://example.org)免费。"
    )
    shell.write("site/index.html", "<title>首页</title><nav>门票</nav><p>大桥")
    shell.write("site/broken.md", "---\ntitle: 甲: 乙\n---\n大桥")
    shell.write("site/node_modules/a/README.md", "大桥")
    shell.index("site")
    assert "broken.md: the front matter is malformed" in shell.notes
    assert list(shell.held("title").values()) == ["甲: 乙", "南京的桥", "首页"]
    for where in "tags:交通", "date:2024-03", "folder:site/guide":
        (line,) = shell.run("search", "idx", "大桥", "--filter", where, "--json").splitlines()
        assert json.loads(line)["heading"] == {"text": "历史", "anchor": "历史", "start": 0}
    assert shell.run("search", "idx", "门票").splitlines()[1] == "   under: 参观  #visit"
    assert not shell.run("search", "idx", "example tags")
