//! What each element becomes in Markdown.

use tagsift::dom::Document;
use tagsift_content::{Base, Options, markdown};

#[track_caller]
fn check_with(options: Options, cases: &[(&str, &str)]) {
    let faults = cases.iter().filter_map(|(html, expected)| {
        let found = markdown(Document::parse(html).unwrap().root(), options).unwrap();
        (found != *expected).then(|| format!("{html}\n  gave {found:?}\n   not {expected:?}\n"))
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    check_with(Options::new(), cases);
}

#[test]
fn headings_paragraphs_and_breaks() {
    check(&[
        ("", ""),
        (
            "<h1> A\n b </h1>c<div>d</div><h6>e<br>f</h6><h2></h2><hr>",
            "# A b\n\nc\n\nd\n\n###### e f\n\n---",
        ),
        ("<h2><div>a</div><div>b</div></h2><h2><p>c</p></h2>", "## a b\n\n## c"),
        ("<h1>a<p>b<ul><li>c", "# a\n\nb\n\n- c"),
        ("<p><br>a<br> b<br><br>c<br></p>", "a  \nb\n\nc"),
        ("<div style=white-space:pre-wrap>a\n    b\n\nc", "a  \nb\n\nc"),
        ("10<sup>4</sup> H<sub>2</sub>O", "10<sup>4</sup> H<sub>2</sub>O"),
    ]);
}

#[test]
fn lists_and_quotations_nest() {
    check(&[
        ("<ul><li>a<ul><li>b<li>c</ul><li>d<li></ul>e", "- a\n  - b\n  - c\n- d\n\ne"),
        ("<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
        ("<ol start=9><li>a<li><p>b<p>c<li value=20>d</ol>", "9. a\n10. b\n\n    c\n20. d"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ("<ol><li>a</ol><ol><li>b<li>c</ol><ol><li>d</ol>", "1. a\n\n1) b\n2) c\n\n1. d"),
        ("<ul><li>a<ol start=3><li>b", "- a\n\n  3. b"),
        ("<ul><li><pre>a\n\n b</pre>", "- ```\n  a\n\n   b\n  ```"),
        (
            "<blockquote>a<blockquote>b</blockquote><ul><li>c</blockquote>d",
            "> a\n>\n> > b\n>\n> - c\n\nd",
        ),
        ("<ul><li style=display:inline>a, <li style=display:inline>b", "a, b"),
    ]);
}

#[test]
fn emphasis_is_written_only_where_it_is_read() {
    check(&[
        ("a<b> b </b><i>c</i><em></em>", "a **b** *c*"),
        ("<b>a <i>b</i> <strong>c</strong></b> <b><i>d</i></b>", "**a *b* c** ***d***"),
        ("<b>a</b><b>b</b><i>c</i> un<i>do</i>ne", "**ab***c* un*do*ne"),
        ("<b>Note:</b>text <b>Note:</b> text", "**Note**:text **Note:** text"),
        ("是<b>「重要」</b>的 <b>&nbsp;a&nbsp;</b>", "是「**重要**」的 \u{a0}**a**\u{a0}"),
        ("a<b>(b)</b>c", "a(b)c"),
        ("<b><p>a<p>b</b>", "**a**\n\n**b**"),
    ]);
}

#[test]
fn links_and_images() {
    check(&[
        ("<a href=/a> b <b>c</b> </a>d<a href=/e></a><a name=f>f</a>", "[b **c**](/a) df"),
        ("<a href='/a (b)?c&amp;d&amp;amp;'>e</a>", r"[e](/a%20\(b\)?c&d\&amp;)"),
        ("<a href=/a><h2>b</h2>c</a>", "## [b](/a)\n\n[c](/a)"),
        ("<a href=/a><img src=b alt=' [c]\n d'></a>", r"[![\[c\] d](b)](/a)"),
        ("<img src='data:image/gif,' data-src=a><img src='data:image/gif,'><img alt=b>", "![](a)"),
        ("Look!<a href=/a>b</a>", r"Look\![b](/a)"),
        ("<a href=' \x01Java&#10;Script:x'>a</a> <a href=data:text/html,x>b</a>", "a b"),
    ]);
    check_with(
        Options::new().links(false).images(false),
        &[("<a href=a>b<img src=c>d</a>", "b d")],
    );
}

#[test]
fn a_lazy_image_is_written_once() {
    check(&[
        ("<img data-src=a><noscript><img src=a></noscript>", "![](a)"),
        ("<p><noscript><picture><img src=a></picture></noscript><img data-src=a>", "![](a)"),
        (&"<img data-src=a><noscript><img src=a></noscript>".repeat(2), "![](a) ![](a)"),
        ("<img src=a><img src=a><noscript><img src=b></noscript>", "![](a) ![](a) ![](b)"),
        ("<img srcset=' a, b 2x'><img src=data:, data-srcset='c,d 9w'>", "![](a) ![](c,d)"),
        ("<img srcset='javascript:a 2x'>", ""),
    ]);
}

#[test]
fn urls_are_made_absolute() {
    let page = Document::parse(
        "<a href=a>1</a> <a href='http://['>2</a><img src=//x.example/b><base href=/c/>",
    )
    .unwrap();
    let base = Base::new(&page, "https://example.com/d").unwrap();
    assert_eq!(
        markdown(page.root(), Options::new().resolver(&base)).unwrap(),
        "[1](https://example.com/c/a) 2 ![](https://x.example/b)"
    );
    assert!(Base::new(&page, "/d").is_err() && Base::new(&page, "mailto:a@b").is_err());

    // Parsers that follow older versions of the URL Standard refuse this host.
    let page = Document::parse("<a href=//xn--a.example/^>1</a>").unwrap();
    let written = markdown(page.root(), Options::new().resolver(&base)).unwrap();
    assert_eq!(written, "[1](https://xn--a.example/%5E)");
}

#[test]
fn code_keeps_its_lines_and_its_language() {
    check(&[
        (
            "<code>a*b</code> <kbd>`c</kbd> <code>d <b>e</b></code><tt>f</tt>",
            "`a*b` `` `c `` `d ef`",
        ),
        ("<code><a href=/v>Vec</a>&lt;T></code>", "[`Vec`](/v)`<T>`"),
        (
            "<pre><code class='hljs language-c++'>\ta\n\n  ```\n</code></pre>",
            "````c++\n\ta\n\n  ```\n````",
        ),
        ("<pre class='brush: js; gutter: false'>a</pre>", "```js\na\n```"),
        (
            "<pre class='sourceCode r'>a</pre><pre data-lang='`x'>b</pre>",
            "```r\na\n```\n\n```\nb\n```",
        ),
        ("<div class='highlight highlight-source-go'><pre>a</pre></div>", "```go\na\n```"),
        ("<pre><div>a</div><div><br></div><div> b</div></pre>", "```\na\n\n b\n```"),
        (
            "<pre><span class=line>a</span><span class=line> b</span>\n<span class=line>c",
            "```\na\n b\nc\n```",
        ),
        (
            "<pre class=line-numbers><span class=linenos> 9</span>a\n<span class=linenos>10</span> 1",
            "```\na\n 1\n```",
        ),
        ("<pre><i class=line>a</i><i class=line></i><i class=line>b</i>", "```\na\n\nb\n```"),
        ("<pre><i class=line>a</i>\n<i class=line></i>\n<i class=line>b</i>", "```\na\n\nb\n```"),
        (
            "<pre><span style=display:flex><span style=user-select:none> 9</span><span> a\n</span></span>\
             <span style='user-select: none'>$ </span>b",
            "```\n a\n$ b\n```",
        ),
        ("<code style=display:block;white-space:pre>a:\n  b</code>c", "```\na:\n  b\n```\n\nc"),
        ("<pre><span class=line-number>1 + a</span></pre>", "```\n1 + a\n```"),
        (
            "<div class='highlight-python notranslate'><table><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre>",
            "```python\na\nb\n```",
        ),
    ]);
}

#[test]
fn a_table_with_a_row_for_each_line_is_code() {
    for row in [
        "<tr>\n <td class=blob-num data-line-number=N></td>\n <td class='blob-code x'>CODE</td>",
        "<tr><td><a href=#N>N</a><td class=code>CODE",
        "<tr><th>N<td style=white-space:pre>CODE",
        "<tr><td>N<td>\n  <code>CODE</code>\n</td>",
        "<tr><td><div class=line-code>CODE</div>",
    ] {
        let lines = ["if a:", "    <b>b</b> * 2", "", "\t<i>c</i>  <i>d</i>"].iter().zip(9..);
        let rows = lines.map(|(code, n)| row.replace('N', &n.to_string()).replace("CODE", code));
        let html = format!("<table>{}</table> e  f", String::from_iter(rows));
        check(&[(&html, "```\nif a:\n    b * 2\n\n\tc  d\n```\n\ne f")]);
    }
    check(&[(
        "<table><tr><td>1<td><code>EPERM</code><tr><td>2<td><code>ENOENT</code></table>",
        "| | |\n| --- | --- |\n| 1 | `EPERM` |\n| 2 | `ENOENT` |",
    )]);
}

#[test]
fn a_data_table_keeps_its_grid() {
    let table = |rows: &str| format!("| a | b |\n| --- | --- |\n{rows}");
    for (html, rows) in [
        ("<tr><td><td>1<tr><td>2<td><tr><td><td>", "| | 1 |\n| 2 | |"),
        ("<tr><td rowspan=2>1<td>2<tr><td>3<tr><td colspan=9999>4", "| 1 | 2 |\n| | 3 |\n| 4 | |"),
        ("<tr><td>1<br>2<p>3<td><ul><li>4<li>5</ul>", "| 1<br>2<br>3 | 4<br>5 |"),
        ("<tr><td>1|2<td><code>3|4</code>", r"| 1\|2 | `3\|4` |"),
        ("<tr hidden><td>x<tr><td hidden>x<td>1<td>2", "| 1 | 2 |"),
    ] {
        check(&[(&format!("<table><tr><th>a<th>b{html}"), &table(rows))]);
    }
    check(&[
        (
            "<table><caption>c<tr><td>1<td>2<tr><td>3<td>4</table>d",
            "c\n\n| | |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |\n\nd",
        ),
        (
            "<blockquote><table><tr><td><th>a<tr><th>b<td>1",
            "> | | a |\n> | --- | --- |\n> | b | 1 |",
        ),
    ]);
}

#[test]
fn a_layout_table_is_blocks() {
    check(&[
        ("<table><td>a<td>b</table>", "a\n\nb"),
        ("<table><tr><td>a<tr><td>b</table>", "a\n\nb"),
        ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d", "a\n\nb\n\nc\n\nd"),
        ("<table><tr><td><h1>a</h1><td>b<tr><td>c<td>d", "# a\n\nb\n\nc\n\nd"),
        (
            "<table><tr><td>a<td><table><tr><th>b<tr><td>c</table><tr><td>d",
            "a\n\n| b |\n| --- |\n| c |\n\nd",
        ),
    ]);
}

#[test]
fn a_formula_is_tex_once() {
    let math = |attributes| {
        format!(
            "<math {attributes}><semantics><msup><mi>x</mi><mn>2</mn></msup>\
             <annotation encoding=application/x-tex>x^2</annotation></semantics></math>"
        )
    };
    let (inline, display) = (math(""), math("display=block"));
    check(&[
        (&format!("a {inline} b{display}c"), "a $x^2$ b\n\n$$x^2$$\n\nc"),
        (
            &format!(
                "(<span class=katex><span class=katex-mathml>{inline}</span><span class=katex-html>x2</span></span>)"
            ),
            "($x^2$)",
        ),
        (
            &format!(
                "a <span class=mwe-math-element><span style=display:none>{inline}</span><img src=x alt=x^2></span>."
            ),
            "a $x^2$.",
        ),
        (
            "<span class=MathJax_Preview>x2</span><span class=MathJax>x2</span><script type=math/tex>x^2</script>",
            "$x^2$",
        ),
        ("<p><script type='math/tex; mode=display'>a % b\n + 5\\%</script>", r"$$a + 5\%$$"),
        ("<mjx-container><mjx-math data-latex=x^2>x2</mjx-math></mjx-container>", "$x^2$"),
        (r"<span class='math inline'>\(a_1 * b\)</span> costs $5", r"$a_1 * b$ costs \$5"),
        (r"<span class=math>\(\text{if $x$} \$5\)</span>", r"$\text{if \(x\)} \$5$"),
        (r"<div class=math>\begin{a}b_1\end{a}</div>", r"$$\begin{a}b_1\end{a}$$"),
        (
            r"<div class=math> <span class=eqno>(1)<a href=#e>#</a></span>\[a_1\]</div>",
            r"$$a_1 \tag*{(1)}$$",
        ),
        (r"<span class=math>\(a\)<b>b</b></span>", r"\\(a\\)**b**"),
        ("<math><mi>x</mi><mo>*</mo><mn>2</mn></math>", r"x\*2"),
        ("<math alttext='a<b>[c](d)'></math>", "$a< b>[c] (d)$"),
    ]);
}

#[test]
fn page_text_stays_text() {
    check(&[
        ("*a* _b_ c_d [e](f) `g` | ~h~ \\", r"\*a\* \_b\_ c_d \[e\](f) \`g\` \| \~h\~ \\"),
        ("&lt;script>a&lt;/script> R&amp;D &amp;lt;", r"\<script>a\</script> R&D \&lt;"),
        (
            "<p>1<span>.</span> a<p>1.5<p>- b<p>-1<p># c<p>#d<p>> e",
            "1\\. a\n\n1.5\n\n\\- b\n\n-1\n\n\\# c\n\n#d\n\n\\> e",
        ),
        ("a<br>===<h1>C #</h1><h1>C#</h1>", "a  \n\\===\n\n# C \\#\n\n# C#"),
        ("<p>$5 or $6<p>$a$", "$5 or $6\n\n\\$a\\$"),
        ("a\x1b[0m", r"a&#27;\[0m"),
    ]);
}
