//! Pages that would make a careless converter quadratic: a start, and a unit to repeat. The
//! benchmark `content` times them.

pub(crate) const SHAPES: &[(&str, &str)] = &[
    ("", "<ul><li>x"),
    ("", "<ol start=999999999><li>x<ol><li>x"),
    ("", "<blockquote>x"),
    ("", "<table><tr><td>x"),
    ("<table><tr><th>a<th>b", "<tr><td colspan=1000000000>x<td>x"),
    ("<table><tr><th>a<th>b", "<tr><td rowspan=0 colspan=1000>x"),
    ("<table><tr><th>a<th>b<tr>", "<td>x"),
    ("<table>", "<caption>x</caption><tr><td>x<td>x"),
    ("", "<span><b><sup>x"),
    ("", "<b>x</b><i>.</i>"),
    ("", "<code>`x</code>"),
    ("<pre>", "x`"),
    ("<pre>", "<span class=lineno>1<i></i><i></i>"),
    ("", "<div hidden>x"),
    ("", "<span style=visibility:hidden>x"),
    ("", "<div><template shadowrootmode=open>x<slot></slot>"),
    ("<div><template shadowrootmode=open><slot></slot></template>", "<p>x"),
    ("", "<math><mi>x"),
    ("", "<span class=katex><span class=MathJax>x"),
    ("", "<a href=/><object>x"),
    ("", "x&amp;$"),
];
