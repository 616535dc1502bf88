//! The directives for robots, as in
//! <https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag>.

use tagsift::dom::Node;
use tagsift_content::collapse;

use crate::budget::{Budget, OverBudget};

const DATED: &str = "unavailable_after";
/// The directives that have a value. Any other word before a colon names a robot.
const VALUED: [&str; 4] = ["max-snippet", "max-image-preview", "max-video-preview", DATED];

/// Those for all robots, from the values of `X-Robots-Tag` and then from `meta` elements.
pub(super) fn read(
    headers: &[String],
    metas: &[Node<'_>],
    budget: &mut Budget<'_>,
) -> Result<Vec<String>, OverBudget> {
    let is_for_robots = |meta: &&Node| {
        meta.attribute("name").is_some_and(|name| name.trim_ascii().eq_ignore_ascii_case("robots"))
    };
    let in_page = metas.iter().filter(is_for_robots).filter_map(|meta| meta.attribute("content"));
    let mut directives = Vec::new();
    for list in headers.iter().map(Into::into).chain(in_page) {
        // At worst, every second byte is a directive.
        budget.charge(list.len().saturating_mul(32))?;
        add(&collapse(&list).to_lowercase(), &mut directives);
    }
    Ok(directives)
}

fn add(list: &str, directives: &mut Vec<String>) {
    let (mut for_all, mut in_date) = (true, false);
    for mut item in list.split([',', ';']).map(str::trim_ascii) {
        // The comma of `unavailable_after: friday, 25-jun-10`.
        if in_date && item.starts_with(|first: char| first.is_ascii_digit()) {
            directives
                .last_mut()
                .filter(|_| for_all)
                .into_iter()
                .for_each(|it| it.extend([", ", item]));
            continue;
        }
        if let Some((robot, rest)) = item.split_once(':')
            && !VALUED.iter().any(|name| robot.trim_ascii().ends_with(name))
        {
            for_all = matches!(robot.trim_ascii(), "*" | "robots");
            item = rest.trim_ascii();
        }
        in_date = item.contains(DATED);
        // Many pages part their directives with spaces alone.
        while for_all && !item.is_empty() {
            let value = VALUED.iter().find_map(|name| item.strip_prefix(name)).unwrap_or(item);
            let value = value.trim_start_matches([' ', ':']);
            let rest =
                value.find(' ').filter(|_| !item.starts_with(DATED)).map_or("", |at| &value[at..]);
            let end = item.len() - rest.len();
            directives.push(item[..end].into());
            item = item[end..].trim_ascii_start();
        }
    }
}
