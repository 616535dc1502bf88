//! The closing table, and the chart.

pub(crate) struct Row {
    pub job: String,
    pub name: &'static str,
    /// In MB/s.
    pub speed: f64,
    /// On how many inputs it found what we found, and of how many.
    pub checked: Option<(usize, usize)>,
}

pub(crate) fn table(rows: &[Row]) -> String {
    let mut table = format!(
        "{:<21} {:<28} {:>6} {:>12}  same result\n",
        "job", "contender", "MB/s", "tagsift is"
    );
    for job in rows.chunk_by(|a, b| a.job == b.job) {
        let ours = job.iter().find(|row| row.name == "tagsift");
        for row in job {
            let ours = ours.filter(|ours| ours.name != row.name);
            let ratio =
                ours.map(|ours| format!("{:.2} ×", ours.speed / row.speed)).unwrap_or_default();
            let checked = ours
                .and(row.checked)
                .map(|(same, all)| format!("{same} of {all}"))
                .unwrap_or_default();
            table += &format!(
                "{:<21} {:<28} {:>6.0} {ratio:>12}  {checked}\n",
                row.job, row.name, row.speed
            );
        }
    }
    table
}

/// Bars for the tokens and links workloads, as SVG.
pub(crate) fn chart(rows: &[Row]) -> String {
    let (mut body, mut y) = (String::new(), 8);
    let fastest =
        rows.iter().filter(|row| row.job == "links").fold(1.0, |most, row| row.speed.max(most));
    for (job, title) in [("tokens", "Every token, decoded"), ("links", "Every link")] {
        body += &format!(
            "<text x='12' y='{}' font-weight='bold'>{title} (MB/s, one core)</text>\n",
            y + 16
        );
        y += 26;
        let mut bars: Vec<&Row> = rows.iter().filter(|row| row.job == job).collect();
        bars.sort_by(|a, b| b.speed.total_cmp(&a.speed));
        for Row { name, speed, .. } in bars {
            let (width, baseline) = (speed / fastest * 380.0, y + 13);
            let fill = if name.starts_with("tagsift") { "#0b6bcb" } else { "#a3adb8" };
            body += &format!(
                "<text x='196' y='{baseline}' text-anchor='end'>{name}</text>\
                 <rect x='204' y='{y}' width='{width:.0}' height='17' fill='{fill}'/>\
                 <text x='{:.0}' y='{baseline}'>{speed:.0}</text>\n",
                width + 210.0
            );
            y += 22;
        }
        y += 6;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='640' height='{y}' font-family='sans-serif' \
         font-size='13' fill='#1f2328'>\n<rect width='640' height='{y}' fill='#fff'/>\n{body}</svg>\n"
    )
}
