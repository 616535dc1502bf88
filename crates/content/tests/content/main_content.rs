use tagsift::dom::Document;
use tagsift_content::{NodeSet, Options, main_markdown, main_text};
use tagsift_testkit::{data, soup};

use crate::selection::check_selection;

const PROSE: [&str; 4] = [
    "Green tea turns bitter in boiling water, so let the kettle stand for a few minutes before \
     you pour, and take the leaves out as soon as the cup has the colour of straw.",
    "Black tea is more forgiving. It wants water that has just boiled, and it can steep for four \
     or five minutes without harm, which is why it suits a busy morning.",
    "Oolong lies between the two, and the same leaves will give several infusions, each a little \
     different from the last. Many growers say that the third is the best.",
    "Whatever you drink, keep the leaves in a closed tin, away from light and from spices, and \
     use them within a year of the harvest.",
];

fn main_of(html: &str) -> String {
    main_text(Document::parse(html).unwrap().root(), Options::new())
}

/// `content` between a menu and a footer.
fn site(content: &str) -> String {
    let menu = ["Home", "Shop", "Recipes", "About us", "Contact"];
    let menu = menu.map(|name| format!("<li><a href='/{name}'>{name}</a>")).concat();
    format!(
        "<title>How to brew tea | The Tea House</title><header><nav><ul>{menu}</ul></nav></header>\
         {content}<footer><p>© 2024 The Tea House. All rights reserved.</p>\
         <a href=/privacy>Privacy</a></footer>"
    )
}

/// An article with `middle` among its paragraphs, and `after` below it.
fn article(middle: &str, after: &str) -> String {
    let [a, b, c, d] = PROSE;
    site(&format!(
        "<main><article><p>{a}</p><p>{b}</p>{middle}<p>{c}</p><p>{d}</p></article>{after}</main>"
    ))
}

fn replies(count: usize, markup: impl Fn(usize, String) -> String) -> String {
    let reply = |number: usize| {
        let rest = [
            "I tried this last week and it made a real difference, thank you.",
            "My grandmother always warmed the pot first, and I still think that it matters more \
             than the water does. Has anyone compared the two?",
            "That did not work for me.",
        ];
        markup(number, format!("Reply {number}: {}", rest[number % 3]))
    };
    (0..count).map(reply).collect()
}

#[test]
fn an_article_loses_its_menus_notices_and_teasers() {
    let after = "<aside><h2>Related</h2><ul><li><a href=/a>Ten teapots that we love</a>\
        <li><a href=/b>A short history of the tea bag</a></ul></aside>\
        <div class=cookie-notice><p>We use cookies to improve your experience.</p></div>";
    assert_eq!(main_of(&article("", after)), PROSE.join("\n"));
}

#[test]
fn an_old_page_laid_out_by_a_table_loses_its_side_column() {
    let prose = [
        "Зелёный чай становится горьким в кипятке, поэтому дайте чайнику немного остыть, прежде \
         чем заливать листья, и не держите их в воде слишком долго.",
        "Чёрный чай прощает больше. Ему нужна только что вскипевшая вода, и он может \
         настаиваться четыре или пять минут без всякого вреда.",
    ];
    let menu =
        ["Главная", "Новости", "Архив", "Контакты"].map(|it| format!("<a href=/{it}>{it}</a><br>"));
    let html = format!(
        "<table><tr><td>{}<td>{}<tr><td>© 2004</table>",
        menu.concat(),
        prose.join("<br><br>")
    );
    assert_eq!(main_of(&html), prose.join("\n"));
}

#[test]
fn comments_under_an_article_are_left_out_however_many() {
    for count in [1, 5, 200] {
        let comments = replies(count, |number, reply| {
            format!("<div class=comment><b>reader{number}</b><p>{reply}</p></div>")
        });
        let after = format!("<section id=comments><h2>Comments</h2>{comments}</section>");
        assert_eq!(main_of(&article("", &after)), PROSE.join("\n"), "{count}");
    }
}

#[test]
fn a_forum_thread_keeps_all_its_replies() {
    for count in [3, 12, 200] {
        let posts = replies(count, |number, reply| {
            format!(
                "<div class=post><div class=author><a href=/u/{number}>member{number}</a></div>\
                 <div class=postbody><div class=content>{reply}</div></div></div>"
            )
        });
        let found =
            main_of(&site(&format!("<div class=thread><h1>How to brew tea</h1>{posts}</div>")));
        assert_eq!(found.matches("Reply ").count(), count, "{found}");
        assert!(!found.contains("Privacy") && !found.contains("Recipes"), "{found}");
    }
}

#[test]
fn a_table_list_or_code_block_is_whole() {
    let share = "<a class=share href=/share>Share this</a>";
    for (whole, expected) in [
        (
            format!("<ul><li>Warm the pot with a little hot water, and pour it away.<li>{share}<li>Wait</ul>"),
            "Warm the pot with a little hot water, and pour it away.\nShare this\nWait",
        ),
        (
            format!("<table><tr><th>Tea<th>Heat<tr><td>Green, from the first harvest<td>70<tr><td>{share}<td>95</table>"),
            "Tea\nHeat\nGreen, from the first harvest\n70\nShare this\n95",
        ),
        (
            "<pre><div>def brew(tea):</div><div class=comment>  # Share this</div><div>  pour()</div></pre>".into(),
            "def brew(tea):\n  # Share this\n  pour()",
        ),
    ] {
        let [a, b, c, d] = PROSE;
        assert_eq!(main_of(&article(&whole, "")), [a, b, expected, c, d].join("\n"));
    }
}

#[test]
fn a_formula_between_kept_lines_is_kept() {
    for formula in [
        r"<div class='math share'>\[x^2\]</div>",
        "<p class=share><math display=block alttext=x^2><mi>x</mi></math>",
        "<p><span class=katex><math display=block alttext=x^2></math><span>x2</span></span>",
    ] {
        let html = article(&formula.repeat(2), "");
        let page = Document::parse(&html).unwrap();
        let found = main_markdown(page.root(), Options::new()).unwrap();
        assert_eq!(found.matches("$$x^2$$").count(), 2, "{formula}");
    }
}

#[test]
fn a_kept_section_keeps_its_heading() {
    let found = main_of(&article("<h2 class='share nav'><a href=/more>Share</a></h2>", ""));
    assert!(found.contains(&format!("\nShare\n{}", PROSE[2])), "{found}");
}

#[test]
fn a_page_with_text_never_gives_nothing() {
    for (html, expected) in [
        ("x", "x"),
        ("<nav><a href=/>Home</a></nav>", "Home"),
        ("<p>&nbsp;<footer class=cookie>©</footer>", "©"),
        ("<title>Tea</title><img src=a>", ""),
        ("", ""),
    ] {
        assert_eq!(main_of(html).trim(), expected);
    }
}

#[test]
fn it_reads_any_node_and_obeys_the_options() {
    let html =
        article("<p id=gone>Dropped by the caller, though it is a sentence like the rest.", "");
    let page = Document::parse(&html).unwrap();
    let named = |name| page.root().descendants().find(|node| node.name() == Some(name)).unwrap();
    let gone = page.root().descendants().filter(|node| node.attribute("id").is_some());
    let gone: NodeSet = gone.map(|node| node.id()).collect();
    assert_eq!(main_text(named("main"), Options::new().without(&gone)), PROSE.join("\n"));
    assert_eq!(main_text(named("a"), Options::new()), "Home");
    assert_eq!(main_text(named("a").first_child().unwrap(), Options::new()), "Home");
}

#[test]
fn markdown_has_the_structure_and_the_pictures_of_the_main_content_alone() {
    let middle = "<h2>Water</h2><img src=/kettle.png alt=Kettle>";
    let html = article(middle, "<aside><img src=/advert.png><a href=/buy>Buy now</a></aside>");
    let html = html.replace("<header>", "<header><img src=/logo.png>");
    let found = main_markdown(Document::parse(&html).unwrap().root(), Options::new()).unwrap();
    let [a, b, c, d] = PROSE;
    assert_eq!(found.trim_end(), [a, b, "## Water", "![Kettle](/kettle.png)", c, d].join("\n\n"));
}

#[test]
fn it_is_a_selection_from_the_text_of_soups() {
    soup::for_a_test().for_each(|(html, _)| check_selection(&html));
}

#[test]
fn it_is_a_selection_from_the_text_of_real_pages() {
    let Some(folder) = data::find("pages/web") else { return };
    data::pages(&folder).for_each(|(_, bytes)| check_selection(&String::from_utf8_lossy(&bytes)));
}

#[test]
fn deep_and_long_pages_are_read() {
    for unit in
        ["<div class=a>word ", "<ul><li>word", "<h2>word</h2>", "<table><td>word", "word<br>"]
    {
        check_selection(&unit.repeat(20_000));
    }
    for (start, unit) in crate::shapes::SHAPES {
        check_selection(&format!("{start}{}", unit.repeat(2_000)));
    }
}
